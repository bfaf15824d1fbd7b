#include "runtimes/ocaml/events_file.h"
#include "runtimes/ocaml/observer.h"

static bool is_ocaml(const struct target *target) {
    const struct executable *executable = target->executable;
    if (executable_has_name(executable, "caml_sys_exit"))
        return true;
    return (executable->is_static || executable_has_name(executable, "strtod_l")) &&
           executable_has_text(executable, "OCAMLRUNPARAM") &&
           executable_has_text(executable, OCAML_FATAL_TEXT);
}

static const struct setting settings[] = {
    {"minor heap size", "OCAMLRUNPARAM", ",",
     (const char *const[]){"s=64k", "s=1M", "s=4M", "s=16M", NULL}},
    {"space overhead", "OCAMLRUNPARAM", ",",
     (const char *const[]){"o=60", "o=200", "o=400", "o=800", NULL}},
    {0},
};

const struct runtime ocaml_runtime = {
    .name = "ocaml",
    .title = "OCaml",
    .tested = "4.06, 4.13, 4.14, 5.0, 5.2, 5.3",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_PROMOTED] = GCS_EXACT,
            [GCS_BYTES_MAX_HEAP] = GCS_ESTIMATE,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_COLLECTIONS_FORCED] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_ESTIMATE,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
            [GCS_EXIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_ocaml,
    .accompany = ocaml_accompany,
    .prepare = ocaml_prepare,
    .follow = ocaml_follow,
    .follows_static_only = true,
    .attach = ocaml_attach,
    .settings = settings,
    .advice =
        {
            .high_gc_share = "try a larger minor heap and more space overhead: "
                             "OCAMLRUNPARAM=s=4M,o=200",
            .growing_heap = "see what is kept, with Gc.Memprof or memtrace",
            .repeated_full_collections = "try more space overhead: OCAMLRUNPARAM=o=200",
            .high_promotion = "try a larger minor heap: OCAMLRUNPARAM=s=4M",
            .forced_collections = "look for calls of Gc.full_major, Gc.compact and Gc.stat",
            .long_pauses = "try a smaller minor heap, as in OCAMLRUNPARAM=s=64k, and no more "
                           "domains than cores",
        },
};
