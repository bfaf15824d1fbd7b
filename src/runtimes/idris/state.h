// The two parts of the runtime's VM that gcstats reads. Both are found by what they hold.
#ifndef RUNTIMES_IDRIS_STATE_H
#define RUNTIMES_IDRIS_STATE_H

#include <stdint.h>
#include <time.h>

#include "core/clock.h"

// The unit of the runtime's times, which are those of `clock`.
#define IDRIS_TICK (GCS_SECOND / CLOCKS_PER_SEC)

struct idris_heap {
    uintptr_t next, start, end;
    size_t next_size, growth;
    uintptr_t previous_start;
};

struct idris_statistics {
    int64_t allocated; // with what the collector copied, as are the chunks
    uint32_t chunks;
    int64_t copied;
    uint32_t max_heap;
    clock_t init_time, exit_time, gc_time, max_pause, start_time;
    uint32_t collections;
};

static inline int64_t idris_bytes_in_use(const struct idris_heap *heap) {
    return (int64_t)(heap->next - heap->start);
}

#endif
