#include "runtimes/ocaml/probe.h"

#include "preload/image.h"
#include "runtimes/ocaml/events_file.h"

static const struct probe old_runtime = {.runtime = "ocaml"};

static void start_by_constants(void) {
    struct dl_phdr_info image = image_of_executable();
    const char *constant = image_text(&image, "OCAMLRUNPARAM");
    if (!constant)
        return;
    // A search that fails would otherwise draw all the code into the resident set.
    image.dlpi_phdr = object_contains(&image, constant);
    image.dlpi_phnum = 1;
    if (image_text(&image, OCAML_START_VARIABLE))
        observe_through_events((struct ocaml_program){
            .object = IN_EXECUTABLE, .has_cursor = image_text(&image, OCAML_CURSOR_TEXT) != NULL});
    else if (image_text(&image, OCAML_FATAL_TEXT))
        probe_give_up(&old_runtime,
                      "it is OCaml 4 and exports no hooks; link it with -ccopt -Wl,-E");
}

void probe_start(void) {
    void *exports, *events, *cursor, *native;
    const struct wanted_symbol symbols[] = {
        {"caml_sys_exit", &exports},
        {"caml_runtime_events_start", &events},
        {"caml_runtime_events_create_cursor", &cursor},
        {"caml_program", &native},
    };
    find_symbols(symbols, GCS_COUNT_OF(symbols));
    if (!exports) {
        start_by_constants();
        return;
    }
    struct ocaml_program program = {object_holding(exports), cursor != NULL, native == NULL};
    if (events)
        observe_through_events(program);
    else if (!observe_through_hooks(program))
        probe_give_up(&old_runtime, "this version's collector has no hooks that gcstats knows");
}
