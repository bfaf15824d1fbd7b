#include "core/layout.h"

#include "core/print.h"

const struct gcs_layout gcs_layouts[] = {
    {.name = "default", .print_report = gcs_print_report},
    {0},
};

const struct gcs_layout *gcs_layout_find(const char *name) {
    for (const struct gcs_layout *layout = gcs_layouts; layout->name; layout++)
        if (strcmp(layout->name, name) == 0)
            return layout;
    return NULL;
}
