#include "runtimes/go/binary.h"
#include "runtimes/go/observer.h"

static bool is_go(const struct target *target) { return go_binary_recognise(target->executable); }

static const struct setting settings[] = {
    {.name = "heap growth between cycles",
     .variable = "GOGC",
     .values = (const char *const[]){"50", "200", "400", "800", "1600", NULL}},
    {0},
};

const struct runtime go_runtime = {
    .name = "go",
    .title = "Go",
    .tested = "1.8, 1.12, 1.16, 1.18 to 1.26",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_EXACT,
            [GCS_BYTES_MAX_HEAP] = GCS_EXACT,
            [GCS_BYTES_MAX_LIVE] = GCS_EXACT,
            [GCS_BYTES_PEAK_MEMORY] = GCS_LOWER_BOUND,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_COLLECTIONS_FORCED] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_CONCURRENT_CPU] = GCS_ESTIMATE,
        },
    .recognise = is_go,
    .follow = go_follow,
    .attach = go_attach,
    .settings = settings,
    .advice =
        {
            .high_gc_share = "try letting the heap grow further between cycles: GOGC=400",
            .growing_heap = "see what is kept, with a heap profile from runtime/pprof",
            .forced_collections = "look for calls of runtime.GC and debug.FreeOSMemory",
            .long_pauses = "a pause waits for every running thread: try a GOMAXPROCS no larger "
                           "than the CPUs that are free",
        },
};
