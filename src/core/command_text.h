// A command and how it ended, in words.
#ifndef GCS_COMMAND_TEXT_H
#define GCS_COMMAND_TEXT_H

#include "core/format.h"
#include "core/report.h"

// Whether a shell takes the word as it stands.
bool gcs_is_plain_word(const char *word);

// The command much as a shell would take it, safe to print, and cut to fit `buffer`. Returns
// `buffer`.
const char *gcs_command_line(char *buffer, size_t size, const struct gcs_report *report);

// "exit 0" or "killed by SIGKILL"; empty if the status is not known.
struct gcs_string gcs_format_status(const struct gcs_report *report);

#endif
