// The parts of the runtime's GC_state that the probe uses. Each part has kept its layout since
// release 20180207, but the fields between them have changed, so each is found by what it holds.
#ifndef RUNTIMES_MLTON_PROBE_STATE_H
#define RUNTIMES_MLTON_PROBE_STATE_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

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

enum { MLTON_RATIO_COUNT = 15 };

// The end of the controls, and the statistics that follow them.
struct mlton_controls {
    size_t large_sequence_size;
    float ratios[MLTON_RATIO_COUNT];
    bool measures_pauses;
    bool prints_summary;
    FILE *summary_file;
    struct mlton_statistics statistics;
};

struct mlton_heap {
    uintptr_t nursery;
    size_t old_size, size;
    uintptr_t start; // 0 once the runtime has shut down
    size_t size_with_maps;
};

struct mlton_state {
    struct dl_phdr_info image;
    const struct mlton_head *head;
    struct mlton_controls *controls;
    const struct mlton_heap *heap;
};

// Fills in `head` and `controls`, while the runtime has its defaults and has read no option yet.
bool mlton_find_controls(struct mlton_state *state);

// Fills in `heap`, if one exists now or was found before.
bool mlton_find_heap(struct mlton_state *state);

bool mlton_was_built_with(const struct mlton_state *state, const char *option);

#endif
