#include "runtimes/runtime.h"
#include "runtimes/v8/names.h"

// The second is all that the executable names when V8 is in a shared library.
static bool is_node(const struct target *target) {
    return executable_has_name(target->executable, "node_module_register") ||
           executable_has_name(target->executable, "_ZN4node5StartEiPPc");
}

static const struct setting settings[] = {
    {"semi-space size", "NODE_OPTIONS", " ",
     (const char *const[]){"--max-semi-space-size=2", "--max-semi-space-size=8",
                           "--max-semi-space-size=32", "--max-semi-space-size=128", NULL}},
    // V8 lets the heap grow by less between full collections when its limit is lower.
    {"old space limit", "NODE_OPTIONS", " ",
     (const char *const[]){"--max-old-space-size=512", "--max-old-space-size=2048",
                           "--max-old-space-size=8192", NULL}},
    {0},
};

const struct runtime v8_runtime = {
    .name = V8_RUNTIME,
    .title = "Node.js (V8)",
    .tested = "18, 20, 22, 24, 26",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_EXACT,
            [GCS_BYTES_PROMOTED] = GCS_LOWER_BOUND,
            [GCS_BYTES_MAX_HEAP] = GCS_EXACT,
            [GCS_BYTES_MAX_LIVE] = GCS_EXACT,
            [GCS_BYTES_MAX_SLOP] = GCS_EXACT,
            [GCS_BYTES_PEAK_MEMORY] = GCS_EXACT,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_COLLECTIONS_FORCED] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_ESTIMATE,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
            [GCS_EXIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_node,
    .why_no_attach = "its only way in is the inspector, which opens a port and prints a notice",
    .settings = settings,
    .advice =
        {
            .high_gc_share = "try a larger young generation: "
                             "NODE_OPTIONS=--max-semi-space-size=128",
            .growing_heap = "see what is kept, with --heapsnapshot-signal=SIGUSR2",
            .repeated_full_collections = "the heap may be near its limit: raise "
                                         "--max-old-space-size in NODE_OPTIONS",
            .high_promotion = "let objects die young: NODE_OPTIONS=--max-semi-space-size=128",
            .forced_collections = "look for calls of gc(), or run without --expose-gc",
            .long_pauses = "keep less alive in one heap, or split the data among workers",
        },
};
