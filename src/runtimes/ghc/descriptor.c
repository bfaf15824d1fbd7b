#include "runtimes/ghc/facts.h"
#include "runtimes/ghc/sampler.h"

static bool is_ghc(const struct target *target) {
    return executable_has_name(target->executable, "hs_main") ||
           executable_has_name(target->executable, "hs_init_ghc") ||
           executable_has_text(target->executable, GHC_MARK);
}

// Only a program linked with -rtsopts accepts these.
static const struct setting settings[] = {
    {"allocation area", "GHCRTS", " ",
     (const char *const[]){"-A4m", "-A16m", "-A64m", "-A256m", NULL}},
    {"old generation's growth", "GHCRTS", " ", (const char *const[]){"-F1.5", "-F3", "-F4", NULL}},
    {"old generation's least size", "GHCRTS", " ",
     (const char *const[]){"-O16m", "-O64m", "-O256m", NULL}},
    {0},
};

const struct runtime ghc_runtime = {
    .name = "ghc",
    .title = "GHC",
    .tested = "8.10.7, 9.0.2, 9.10.3",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_ESTIMATE,
            [GCS_BYTES_COPIED] = GCS_EXACT,
            [GCS_BYTES_MAX_HEAP] = GCS_ESTIMATE,
            [GCS_BYTES_MAX_LIVE] = GCS_EXACT,
            [GCS_BYTES_MAX_SLOP] = GCS_EXACT,
            [GCS_BYTES_PEAK_MEMORY] = GCS_EXACT,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_EXACT,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
            [GCS_EXIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_ghc,
    .prepare = ghc_prepare,
    .follow = ghc_follow,
    .follows_static_only = true,
    .why_no_attach = "its runtime tells of collections only to code inside the process",
    .settings = settings,
    .advice =
        {
            .high_gc_share = "try a larger allocation area: +RTS -A64m, if linked with -rtsopts",
            .growing_heap = "see what is kept, with +RTS -hT",
            .repeated_full_collections = "let the old generation grow further: +RTS -F4 or -O256m",
            .long_pauses = "try the concurrent collector: +RTS --nonmoving-gc, with -threaded",
        },
};
