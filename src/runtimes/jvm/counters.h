// HotSpot's performance counters, as they lie in its memory and in its hsperfdata file.
#ifndef RUNTIMES_JVM_COUNTERS_H
#define RUNTIMES_JVM_COUNTERS_H

#include <stdint.h>

#include "core/text.h"

// What "sun.gc.cause" holds between collections.
#define JVM_NO_CAUSE "No GC"

enum { JVM_COUNTERS_HEADER_SIZE = 32 };

// The bytes that the counters take up, from a header alone. 0 unless it is one that we can read.
size_t jvm_counters_size(struct gcs_text header);

// Where a counter's value lies in `counters`, which may hold anything. Empty if there is none.
__attribute__((format(printf, 2, 3))) struct gcs_text
jvm_counter_find(struct gcs_text counters, const char *name_format, ...);

// What such a place holds now: GCS_UNKNOWN, or the empty text, if it is empty.
int64_t jvm_counter_number(struct gcs_text place);
struct gcs_text jvm_counter_text(struct gcs_text place);

// The places of one of the VM's numbered collectors. Its times are in ticks.
struct jvm_collector_counters {
    struct gcs_text invocations, time, last_entry, last_exit;
};

struct jvm_collector_counters jvm_collector_counters(struct gcs_text counters, int number);

// `frequency` is the place of "sun.os.hrt.frequency". GCS_UNKNOWN if either makes no sense.
int64_t jvm_ticks_to_time(int64_t ticks, struct gcs_text frequency);

#endif
