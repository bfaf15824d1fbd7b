// The table of what gcstats gives for each runtime, made from their descriptors.
#ifndef OUTPUT_SUPPORT_H
#define OUTPUT_SUPPORT_H

#include <stdio.h>

#include "core/format.h"

void support_print_text(FILE *out, struct gcs_style style);
void support_print_markdown(FILE *out);
void support_print_json(FILE *out);

#endif
