#include <stdlib.h>

#include "runtimes/boehm/words.h"
#include "runtimes/runtime.h"
#include "system/proc.h"

static bool is_boehm(const struct target *target) {
    if (target->executable->is_static)
        return executable_has_text(target->executable, BOEHM_MARK);
    char *library = target->pid ? proc_find_mapping(target->pid, "/libgc.so") : NULL;
    bool is_loaded = library != NULL;
    free(library);
    return is_loaded;
}

static const struct setting settings[] = {
    {.name = "initial heap size",
     .variable = "GC_INITIAL_HEAP_SIZE",
     .values = (const char *const[]){"16M", "64M", "256M", "1G", NULL}},
    {.name = "free space divisor",
     .variable = "GC_FREE_SPACE_DIVISOR",
     .values = (const char *const[]){"6", "2", "1", NULL}},
    {.name = "marking threads",
     .variable = "GC_MARKERS",
     .values = (const char *const[]){"1", "2", "4", NULL}},
    {0},
};

const struct runtime boehm_runtime = {
    .name = "boehm",
    .title = "Boehm (libgc)",
    .tested = "8.2, with C and Guile 3.0",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_ESTIMATE,
            [GCS_BYTES_MAX_HEAP] = GCS_EXACT,
            [GCS_BYTES_PEAK_MEMORY] = GCS_EXACT,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_COLLECTIONS_FORCED] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_LOWER_BOUND,
            [GCS_GC_ELAPSED] = GCS_LOWER_BOUND,
        },
    .recognise = is_boehm,
    .why_no_attach = "its collector reports only to a callback inside the process",
    .settings = settings,
    .advice =
        {
            .high_gc_share = "try a larger heap: GC_INITIAL_HEAP_SIZE=256M",
            .growing_heap = "data that looks like a pointer keeps objects alive: allocate it with "
                            "GC_MALLOC_ATOMIC",
            .forced_collections = "look for calls of GC_gcollect, or of (gc) in Guile",
            .long_pauses = "try marking in small steps: GC_ENABLE_INCREMENTAL=1",
        },
};
