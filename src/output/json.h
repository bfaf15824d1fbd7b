// The JSON report. docs/formats.md is its contract.
#ifndef OUTPUT_JSON_H
#define OUTPUT_JSON_H

#include <jansson.h>

#include "analysis/run.h"

// Each returns a new reference.
json_t *json_of_process(const struct run_process *process);
json_t *json_of_run(const struct run *run);
json_t *json_of_text(const char *any_bytes);
// A copy of `report` to add keys to; a report of nothing if that is NULL.
json_t *json_extending(json_t *report);

// As every JSON output of gcstats is written.
void json_write(FILE *out, const json_t *value);

#endif
