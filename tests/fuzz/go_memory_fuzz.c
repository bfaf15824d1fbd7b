// Any bytes as the memory of a Go program, which can write whatever it likes there.
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/process.h"
#include "runtimes/go/caches.h"
#include "runtimes/go/cycles.h"

enum { MEMORY_SIZE = 8192, READINGS = 3 };

struct adder {
    struct gcs_stream stream;
    struct gcs_process *process;
};

static void add(struct gcs_stream *stream, const struct gcs_event *event) {
    gcs_process_add(((struct adder *)stream)->process, event);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct go_remote remote = {memfd_create("memory", 0), {{0, MEMORY_SIZE}}};
    struct adder adder = {{add}, gcs_process_new()};
    struct go_cycles cycles = {.stream = &adder.stream};
    go_cycles_begin(&cycles, NULL);
    // Few inputs would be found by a search, so each is also read as though it had been.
    struct go_layout searching = {.release = GO_RELEASE_WITH_CPU};
    struct go_layout found = {GO_RELEASE_WITH_CPU, 0, .pacer = 8, .phases = 264, .history = 392};
    for (size_t i = 0; i < READINGS && size > 0; i++) {
        uint8_t memory[MEMORY_SIZE];
        for (size_t at = 0; at < sizeof memory; at++)
            memory[at] = data[(at + i * GO_WORD) % size];
        if (pwrite(remote.memory, memory, sizeof memory, 0) != sizeof memory)
            abort();
        struct go_reading reading;
        go_layout_read(&searching, &remote, &reading);
        go_layout_read(&found, &remote, &reading);
        go_cycles_advance(&cycles, &reading);
        go_cycles_sample(&cycles, gcs_max(go_cached_allocation(&remote), 0));
    }
    gcs_process_free(adder.process);
    go_remote_close(&remote);
    return 0;
}
