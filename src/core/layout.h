// The forms in which a report can be printed as text.
#ifndef GCS_LAYOUT_H
#define GCS_LAYOUT_H

#include <stdio.h>

#include "core/format.h"
#include "core/report.h"

// A layout prints the report at the end, or a line for each collection as it comes, or both.
struct gcs_layout {
    const char *name;
    void (*print_report)(FILE *out, const struct gcs_report *report, struct gcs_style style);
    // `process` has been given the event already.
    void (*print_collection)(FILE *out, const struct gcs_process *process,
                             const struct gcs_event *collection);
};

// The first is the default. A row without a name ends the table.
extern const struct gcs_layout gcs_layouts[];

// NULL if there is none of that name.
const struct gcs_layout *gcs_layout_find(const char *name);

#endif
