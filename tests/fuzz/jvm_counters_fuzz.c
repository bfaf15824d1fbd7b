// Any bytes as a JVM's performance counters, which `gcstats attach` reads from a file of its own.
#include <stdlib.h>

#include "runtimes/jvm/counters.h"
#include "system/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // The magic number, byte order and version are given, so that the time goes on the entries.
    static const char start[] = {'\xca', '\xfe', '\xc0', '\xc0', 1, 2};
    char *bytes = allocate(sizeof start + size, 1);
    memcpy(bytes, start, sizeof start);
    memcpy(bytes + sizeof start, data, size);
    struct gcs_text counters = {bytes, sizeof start + size};
    struct gcs_text place = jvm_counter_find(counters, "a");
    jvm_counters_size(counters);
    jvm_counter_text(place);
    jvm_ticks_to_time(jvm_counter_number(place), jvm_counter_find(counters, "b"));
    free(bytes);
    return 0;
}
