// What `gcstats tune` found.
#ifndef OUTPUT_TUNING_H
#define OUTPUT_TUNING_H

#include <stdio.h>

#include "analysis/tuning.h"
#include "core/format.h"

// A malloc'd line that gives the candidate's settings in a shell's words; "default" if it has none.
char *describe_candidate(const struct tuning *tuning, const struct candidate *candidate);

void tuning_write_text(FILE *out, const struct tuning *tuning, char *const *command,
                       struct gcs_style style);
void tuning_write_json(FILE *out, const struct tuning *tuning, char *const *command);

#endif
