#include "core/layout.h"

#include "core/layouts/familiar.h"
#include "core/print.h"

const struct gcs_layout gcs_layouts[] = {
    {.name = "default", .print_report = gcs_print_report},
    {.name = "racket", .print_report = gcs_print_racket},
    {.name = "mlton", .print_report = gcs_print_mlton},
    {.name = "idris", .print_report = gcs_print_idris},
    {.name = "olly", .print_report = gcs_print_olly},
    {.name = "olly-json", .print_report = gcs_print_olly_json},
    {.name = "gc-hook", .print_collection = gcs_print_gc_hook},
    {0},
};

const struct gcs_layout *gcs_layout_find(const char *name) {
    for (const struct gcs_layout *layout = gcs_layouts; layout->name; layout++)
        if (strcmp(layout->name, name) == 0)
            return layout;
    return NULL;
}
