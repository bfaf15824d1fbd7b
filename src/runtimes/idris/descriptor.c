#include "runtimes/idris/facts.h"
#include "runtimes/idris/sampler.h"

static bool is_idris(const struct target *target) {
    return executable_has_text(target->executable, IDRIS_MARK);
}

static const char *const heap_sizes[] = {"-H1M", "-H4M", "-H64M", "-H256M", NULL};
static const struct setting settings[] = {{.name = "heap size", .values = heap_sizes}, {0}};

const struct runtime idris_runtime = {
    .name = "idris",
    .title = "Idris 1",
    .tested = "1.3.4",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_EXACT,
            [GCS_BYTES_COPIED] = GCS_EXACT,
            [GCS_BYTES_MAX_HEAP] = GCS_EXACT,
            [GCS_BYTES_MAX_LIVE] = GCS_EXACT,
            [GCS_BYTES_PEAK_MEMORY] = GCS_EXACT,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_EXACT,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
            [GCS_EXIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_idris,
    .prepare = idris_prepare,
    .follow = idris_follow,
    .follows_static_only = true,
    .why_no_attach = "its collections can only be timed from inside",
    .settings = settings,
    .arguments_open = "+RTS",
    .arguments_close = "-RTS",
    .advice = {.high_gc_share = "try a larger heap, which also grows in larger steps: "
                                "+RTS -H64M -RTS"},
};
