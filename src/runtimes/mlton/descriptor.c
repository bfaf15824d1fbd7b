#include "runtimes/mlton/facts.h"
#include "runtimes/mlton/options.h"
#include "runtimes/mlton/static_program.h"

// The mark alone would also fit a program that merely looks for it, as this one does.
static bool is_mlton(const struct target *target) {
    struct mlton_options options;
    return executable_has_text(target->executable, MLTON_MARK) &&
           mlton_read_built_in_options(&options, target->executable);
}

static const struct setting settings[] = {
    {.name = "heap over live data",
     .values = (const char *const[]){"live-ratio 4", "live-ratio 16", "live-ratio 64", NULL}},
    {.name = "fixed heap",
     .values = (const char *const[]){"fixed-heap 8m", "fixed-heap 64m", "fixed-heap 512m", NULL}},
    {.name = "minor collections up to a ratio",
     .values = (const char *const[]){"copy-generational-ratio 10", "copy-generational-ratio 20",
                                     "copy-generational-ratio 100", NULL}},
    {0},
};

const struct runtime mlton_runtime = {
    .name = "mlton",
    .title = "MLton",
    .tested = "20241230",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_EXACT,
            [GCS_BYTES_COPIED] = GCS_EXACT,
            [GCS_BYTES_PROMOTED] = GCS_EXACT,
            [GCS_BYTES_MAX_HEAP] = GCS_EXACT,
            [GCS_BYTES_MAX_LIVE] = GCS_EXACT,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_EXACT,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_mlton,
    .prepare = mlton_prepare,
    .follow = mlton_follow,
    .follows_static_only = true,
    .why_no_attach = "its collector's state can only be found while it starts",
    .settings = settings,
    .arguments_open = "@MLton",
    .arguments_close = "--",
    .advice =
        {
            .high_gc_share = "try a larger heap: @MLton live-ratio 16 --",
            .growing_heap = "see what allocates it, with mlton -profile alloc",
            .repeated_full_collections =
                "try minor collections: @MLton copy-generational-ratio 100 --",
        },
};
