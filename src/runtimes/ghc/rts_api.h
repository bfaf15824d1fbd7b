// The structures of GHC's RtsAPI.h that gcstats uses, as they have been since 8.6.
#ifndef RUNTIMES_GHC_RTS_API_H
#define RUNTIMES_GHC_RTS_API_H

#include <stdint.h>

// The end of GCDetails. From 9.6 on it stands one word later.
struct ghc_collection_times {
    int64_t parallel_copying[2];
    int64_t waiting, cpu, elapsed;
    // From 8.10 on: the last pause and the last cycle of the non-moving collector.
    int64_t sync_cpu, sync_elapsed, concurrent_cpu;
};

// GCDetails.
struct ghc_collection {
    uint32_t generation, threads;
    int64_t allocated, live, large_objects, compact_regions, slop, memory, copied;
    int64_t rest[9];
};

// RTSStats, which has the last collection inside it.
struct ghc_totals {
    uint32_t collections, major_collections;
    int64_t allocated, max_live, max_large_objects, max_compact_regions, max_slop, max_memory;
    int64_t cumulative_live, copied, parallel_copying[3];
    int64_t init_cpu, init_elapsed, mutator_cpu, mutator_elapsed, gc_cpu, gc_elapsed, cpu, elapsed;
    struct ghc_collection last;
};

// Near the end of RTSStats, from 8.10 on.
struct ghc_non_moving_totals {
    int64_t sync_elapsed, max_sync_elapsed, concurrent_cpu;
};

enum { GHC_OPTION_POLICY_COUNT = 5 };

// RtsConfig.
struct ghc_configuration {
    uint32_t option_policy;
    intptr_t suggests_options;
    const char *options;
    intptr_t has_haskell_main, keeps_constants;
    const void *event_log_writer;
    void *set_defaults;
    void (*on_exit)(void);
    void *on_stack_overflow, *on_heap_overflow, *on_malloc_failure;
    void (*on_collection)(const struct ghc_collection *collection);
    void *on_long_wait, *on_long_wait_end;
};

#endif
