#include "runtimes/ocaml/spans.h"

#include <stdint.h>

#include "core/text.h"

enum { LAST_SHARED_ID = 8, OLD_WAIT_ID = 38, NEW_WAIT_ID = 42 };

// By the ids of 5.3 and later.
static const struct ocaml_span spans[] = {
    [0] = {"Gc.set", OCAML_CALL},
    [1] = {"Gc.stat", OCAML_CALL},
    [2] = {"Gc.minor", OCAML_CALL},
    [3] = {"Gc.major", OCAML_CALL},
    [4] = {"Gc.full_major", OCAML_FORCED_CALL},
    [5] = {"Gc.compact", OCAML_FORCED_CALL},
    [6] = {"major", OCAML_AUTOMATIC_SLICE},
    [7] = {"major_sweep", OCAML_STEP},
    [8] = {"major_mark_roots", OCAML_STEP},
    [9] = {"major_memprof_roots", OCAML_STEP},
    [10] = {"major_mark", OCAML_STEP},
    [11] = {"minor", OCAML_MINOR},
    [12] = {"minor_local_roots", OCAML_STEP},
    [13] = {"minor_memprof_roots", OCAML_STEP},
    [14] = {"minor_memprof_clean", OCAML_STEP},
    [15] = {"minor_finalized", OCAML_STEP},
    [16] = {"Gc.major_slice", OCAML_CALL},
    [17] = {"finalise_update_first", OCAML_STEP},
    [18] = {"finalise_update_last", OCAML_STEP},
    [19] = {"interrupt_remote", OCAML_STOP},
    [20] = {"major_ephe_mark", OCAML_STEP},
    [21] = {"major_ephe_sweep", OCAML_STEP},
    [22] = {"major_finish_marking", OCAML_FINISH_MARKING},
    [23] = {"major_gc_cycle_domains", OCAML_CYCLE_END},
    [24] = {"major_gc_phase_change", OCAML_STEP},
    [25] = {"major_gc_stw", OCAML_STEP},
    [26] = {"major_mark_opportunistic", OCAML_STEP},
    [27] = {"major_slice", OCAML_MAJOR_WORK},
    [28] = {"major_finish_cycle", OCAML_MAJOR_WORK},
    [29] = {"minor_clear", OCAML_STEP},
    [30] = {"minor_finalizers_oldify", OCAML_STEP},
    [31] = {"minor_global_roots", OCAML_STEP},
    [32] = {"minor_leave_barrier", OCAML_STEP},
    [33] = {"stw_api_barrier", OCAML_STEP},
    [34] = {"stw_handler", OCAML_STOP},
    [35] = {"stw_leader", OCAML_STOP},
    [36] = {"major_finish_sweeping", OCAML_MAJOR_WORK},
    [37] = {"major_memprof_clean", OCAML_STEP},
    [38] = {"minor_finalizers_admin", OCAML_STEP},
    [39] = {"minor_remembered_set", OCAML_STEP},
    [40] = {"minor_remembered_set_promote", OCAML_STEP},
    [41] = {"minor_local_roots_promote", OCAML_STEP},
    [42] = {"domain_condition_wait", OCAML_WAIT},
    [43] = {"domain_resize_heap_reservation", OCAML_STEP},
    [44] = {"compact", OCAML_COMPACTION},
    [45] = {"compact_evacuate", OCAML_STEP},
    [46] = {"compact_forward", OCAML_STEP},
    [47] = {"compact_release", OCAML_STEP},
    [48] = {"empty_minor", OCAML_STEP},
    [49] = {"minor_ephe_clean", OCAML_STEP},
};

// By the ids of 5.0 to 5.2.
static const uint8_t renumbered[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  10, 11, 12, 15, 16, 17,
                                     18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32,
                                     33, 34, 35, 36, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47};

const struct ocaml_span *ocaml_span(enum ocaml_numbering numbering, unsigned id) {
    static const struct ocaml_span unknown = {"other", OCAML_STEP};
    if (numbering == OCAML_BEFORE_5_3)
        return id < GCS_COUNT_OF(renumbered) ? &spans[renumbered[id]] : &unknown;
    if (numbering == OCAML_SINCE_5_3 || id <= LAST_SHARED_ID)
        return id < GCS_COUNT_OF(spans) ? &spans[id] : &unknown;
    // In the other numbering, each of these comes only after a minor collection.
    return id == OLD_WAIT_ID || id == NEW_WAIT_ID ? &spans[NEW_WAIT_ID] : &unknown;
}

enum ocaml_numbering ocaml_numbering_with_minor(unsigned id) {
    if (ocaml_span(OCAML_SINCE_5_3, id)->role == OCAML_MINOR)
        return OCAML_SINCE_5_3;
    return ocaml_span(OCAML_BEFORE_5_3, id)->role == OCAML_MINOR ? OCAML_BEFORE_5_3
                                                                 : OCAML_NUMBERING_UNKNOWN;
}
