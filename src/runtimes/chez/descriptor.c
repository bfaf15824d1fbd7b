#include "runtimes/chez/support.h"
#include "runtimes/runtime.h"

static bool is_chez(const struct target *target) {
    return executable_has_name(target->executable, "Sregister_boot_file") &&
           !executable_has_name(target->executable, "racket_boot");
}

const struct runtime chez_runtime = {
    .name = "chez",
    .title = "Chez Scheme",
    .tested = "9.5.8",
    .support = CHEZ_SUPPORT,
    .recognise = is_chez,
    .why_no_attach = CHEZ_WHY_NO_ATTACH,
    .advice =
        {
            .high_gc_share = "try collecting less often: (collect-trip-bytes (expt 2 26))",
            .growing_heap = "see what is kept, with (object-counts)",
            .high_promotion = "try a larger nursery: (collect-trip-bytes (expt 2 26))",
            .repeated_full_collections = "look for calls of (collect), or raise "
                                         "(collect-generation-radix)",
        },
};
