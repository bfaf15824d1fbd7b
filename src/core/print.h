// The default text report of one process.
#ifndef GCS_PRINT_H
#define GCS_PRINT_H

#include <stdio.h>

#include "core/format.h"
#include "core/report.h"

void gcs_print_report(FILE *out, const struct gcs_report *report, struct gcs_style style);

// Its last lines alone: what is missing from the figures, and why.
void gcs_print_notes(FILE *out, const struct gcs_report *report, struct gcs_style style);

#endif
