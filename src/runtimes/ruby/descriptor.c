#include "runtimes/ruby/observer.h"

static bool is_ruby(const struct target *target) {
    return executable_has_name(target->executable, "ruby_run_node");
}

static const struct setting settings[] = {
    {"free slots after a collection", "RUBY_GC_HEAP_FREE_SLOTS", NULL,
     (const char *const[]){"50000", "200000", "1000000", NULL}},
    {"most malloc bytes between minor collections", "RUBY_GC_MALLOC_LIMIT_MAX", NULL,
     (const char *const[]){"67108864", "134217728", "268435456", NULL}},
    {"growth of old objects between major collections", "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR", NULL,
     (const char *const[]){"3", "5", "10", NULL}},
    {"malloc bytes between major collections", "RUBY_GC_OLDMALLOC_LIMIT", NULL,
     (const char *const[]){"33554432", "67108864", "134217728", NULL}},
    {0},
};

const struct runtime ruby_runtime = {
    .name = "ruby",
    .title = "Ruby",
    .tested = "2.7, 3.1 to 3.4, 4.0",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_EXACT,
            [GCS_BYTES_MAX_HEAP] = GCS_EXACT,
            [GCS_BYTES_MAX_LIVE] = GCS_EXACT,
            [GCS_BYTES_MAX_SLOP] = GCS_EXACT,
            [GCS_BYTES_PEAK_MEMORY] = GCS_EXACT,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_COLLECTIONS_FORCED] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_EXACT,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
            [GCS_EXIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_ruby,
    .accompany = ruby_accompany,
    .why_no_attach = "it publishes nothing about its collector outside the process",
    .settings = settings,
    .advice =
        {
            .high_gc_share = "try more room between collections: RUBY_GC_HEAP_FREE_SLOTS=200000",
            .growing_heap = "see what is kept, with ObjectSpace.count_objects or dump_all",
            .repeated_full_collections = "see their causes: for oldmalloc raise "
                                         "RUBY_GC_OLDMALLOC_LIMIT, for oldgen "
                                         "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR",
            .forced_collections = "look for calls of GC.start and GC.compact",
            .long_pauses = "keep fewer objects, and avoid GC.start, which marks and sweeps in one "
                           "pause",
        },
};
