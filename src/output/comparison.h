// The forms in which a comparison is written.
#ifndef OUTPUT_COMPARISON_H
#define OUTPUT_COMPARISON_H

#include <stdio.h>

#include "analysis/comparison.h"
#include "core/format.h"

typedef void comparison_writer(FILE *out, const struct comparison *comparison,
                               struct gcs_style style);

comparison_writer comparison_write_text;
comparison_writer comparison_write_markdown;
comparison_writer comparison_write_html;
comparison_writer comparison_write_json;

// Says why a gate was not passed.
void comparison_print_gate(FILE *out, const struct comparison *comparison, size_t subject,
                           const struct gate *gate, enum gate_outcome outcome);

// The ratio, its interval and the verdict, as an object's members.
json_t *json_of_change(const char *metric, struct change change);

#endif
