// Racket CS is observed by the probe of Chez Scheme, on which it runs.
#include "runtimes/chez/support.h"
#include "runtimes/runtime.h"

static bool is_racket(const struct target *target) {
    return executable_has_name(target->executable, "racket_boot");
}

const struct runtime racket_runtime = {
    .name = "racket",
    .title = "Racket CS",
    .tested = "8.7",
    .support = CHEZ_SUPPORT,
    .recognise = is_racket,
    .why_no_attach = CHEZ_WHY_NO_ATTACH,
    .advice =
        {
            .high_gc_share = "Racket has no heap setting, so allocate or keep less; "
                             "(dump-memory-stats) shows what is kept",
            .growing_heap = "see what is kept, with (dump-memory-stats)",
            .repeated_full_collections = "look for calls of (collect-garbage)",
            .long_pauses = "try PLT_INCREMENTAL_GC=1",
        },
};
