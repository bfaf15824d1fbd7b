#include "runtimes/runtime.h"

static bool is_python(const struct target *target) {
    return executable_has_name(target->executable, "Py_BytesMain") ||
           executable_has_name(target->executable, "Py_Main");
}

// There are no settings: only the program itself can change the collector's thresholds.
const struct runtime python_runtime = {
    .name = "python",
    .title = "CPython",
    .tested = "3.10 to 3.15",
    .support =
        {
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_COLLECTIONS_FORCED] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_EXACT,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
            [GCS_EXIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_python,
    .why_no_attach = "its collector reports only to callbacks inside the process",
    .advice =
        {
            .high_gc_share = "try collecting less often: gc.set_threshold(50_000)",
            .repeated_full_collections = "call gc.freeze() once the long-lived data is loaded",
            .forced_collections = "look for calls of gc.collect()",
            .long_pauses = "call gc.freeze() once the long-lived data is loaded",
        },
};
