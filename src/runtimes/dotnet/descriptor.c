#include "runtimes/dotnet/observer.h"
#include "runtimes/dotnet/pause.h"
#include "system/proc.h"

static bool is_dotnet(const struct target *target) {
    bool has_loaded_runtime = target->pid && proc_mapping_start(target->pid, "/libcoreclr.so");
    const struct executable *host = target->executable;
    return has_loaded_runtime || executable_has_name(host, "DotNetRuntimeInfo") ||
           (executable_has_name(host, "fnmatch") && executable_has_name(host, "dladdr") &&
            executable_has_text(host, "hostfxr_main"));
}

// The runtime reads these numbers as hexadecimal.
static const struct setting settings[] = {
    {"gen 0 budget", "DOTNET_GCgen0size", NULL,
     (const char *const[]){"0x400000", "0x1000000", "0x4000000", "0x10000000", NULL}},
    {"memory conservation", "DOTNET_GCConserveMemory", NULL,
     (const char *const[]){"7", "5", "1", NULL}},
    {"background collection", "DOTNET_gcConcurrent", NULL, (const char *const[]){"0", "1", NULL}},
    {"server GC", "DOTNET_gcServer", NULL, (const char *const[]){"0", "1", NULL}},
    {0},
};

const struct runtime dotnet_runtime = {
    .name = DOTNET_RUNTIME,
    .title = ".NET",
    .tested = "8, 10",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_EXACT,
            [GCS_BYTES_PROMOTED] = GCS_UPPER_BOUND,
            [GCS_BYTES_MAX_HEAP] = GCS_EXACT,
            [GCS_BYTES_MAX_LIVE] = GCS_UPPER_BOUND,
            [GCS_BYTES_PEAK_MEMORY] = GCS_LOWER_BOUND,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_COLLECTIONS_FORCED] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_EXACT,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_CONCURRENT_CPU] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
            [GCS_EXIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_dotnet,
    .accompany = dotnet_accompany,
    .attach = dotnet_attach,
    .settings = settings,
    .advice =
        {
            .high_gc_share = "try a larger generation 0: DOTNET_GCgen0size=0x10000000",
            .growing_heap = "see what is kept, with dotnet-gcdump",
            .repeated_full_collections = "reuse arrays of 85,000 bytes or more, with ArrayPool",
            .high_promotion = "let objects die young: DOTNET_GCgen0size=0x10000000",
            .forced_collections = "look for calls of GC.Collect",
            .long_pauses = "try server GC, with background collection on: DOTNET_gcServer=1",
        },
};
