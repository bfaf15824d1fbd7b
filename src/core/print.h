// The default text report of one process.
#ifndef GCS_PRINT_H
#define GCS_PRINT_H

#include <stdio.h>

#include "core/format.h"
#include "core/report.h"

void gcs_print_report(FILE *out, const struct gcs_report *report, struct gcs_style style);

// Whether a shell takes the word as it stands.
bool gcs_is_plain_word(const char *word);

// The command much as a shell would take it, safe to print, and cut to fit `buffer`. Returns
// `buffer`.
const char *gcs_command_line(char *buffer, size_t size, const struct gcs_report *report);

// "exit 0" or "killed by SIGKILL"; empty if the status is not known.
struct gcs_string gcs_format_status(const struct gcs_report *report);

#endif
