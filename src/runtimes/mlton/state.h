// The parts of the runtime's GC_state that are read. Each part has kept its layout since release
// 20180207, but the fields between them have changed, so each is found by what it holds.
#ifndef RUNTIMES_MLTON_STATE_H
#define RUNTIMES_MLTON_STATE_H

#include <stdio.h>
#include <sys/resource.h>

#include "core/clock.h"
#include "runtimes/mlton/facts.h"

// The start of the state.
struct mlton_head {
    uintptr_t frontier; // the next free byte; stale while ML code runs
    uintptr_t unused[5];
    bool in_collector;
    const char *const *built_in_options;
    int built_in_option_count;
};

struct mlton_statistics {
    int64_t allocated, copied, copied_by_minors, hash_consed, compacted, scanned;
    int64_t max_live, max_heap, max_pause, max_stack;
    int64_t cards_marked;
    int64_t pauses, copying_count, hash_cons_count, mark_compact_count, minor_count;
};

static inline int64_t mlton_count_of(const struct mlton_statistics *statistics,
                                     enum mlton_kind kind) {
    return kind == MLTON_COPYING ? statistics->copying_count
           : kind == MLTON_MINOR ? statistics->minor_count
                                 : statistics->mark_compact_count;
}

static inline int64_t mlton_survivors_of(const struct mlton_statistics *statistics,
                                         enum mlton_kind kind) {
    return kind == MLTON_COPYING ? statistics->copied
           : kind == MLTON_MINOR ? statistics->copied_by_minors
                                 : statistics->compacted;
}

// The sum wraps on times that are nonsense, as another process's may be.
static inline int64_t mlton_cpu_in(const struct rusage *usage) {
    uint64_t seconds = (uint64_t)usage->ru_utime.tv_sec + (uint64_t)usage->ru_stime.tv_sec;
    uint64_t rest = (uint64_t)usage->ru_utime.tv_usec + (uint64_t)usage->ru_stime.tv_usec;
    return (int64_t)(seconds * GCS_SECOND + rest * GCS_MICROSECOND);
}

enum { MLTON_RATIO_COUNT = 15, MLTON_LARGE_SEQUENCE_SIZE = 1 << 20 };

// The end of the controls, and the statistics that follow them.
struct mlton_controls {
    size_t large_sequence_size;
    float ratios[MLTON_RATIO_COUNT];
    bool measures_pauses;
    bool prints_summary;
    FILE *summary_file;
    struct mlton_statistics statistics;
    struct rusage in_pauses, in_kind[MLTON_MINOR + 1];
};

struct mlton_heap {
    uintptr_t nursery;
    size_t old_size, size;
    uintptr_t start; // 0 once the runtime has shut down
    size_t size_with_maps;
};

#endif
