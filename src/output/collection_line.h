// The line that -v prints for a collection.
#ifndef OUTPUT_COLLECTION_LINE_H
#define OUTPUT_COLLECTION_LINE_H

#include <stdio.h>

#include "core/format.h"
#include "core/process.h"

// `process` has been given the event already.
void print_collection_line(FILE *out, const struct gcs_process *process,
                           const struct gcs_event *collection, struct gcs_style style);

#endif
