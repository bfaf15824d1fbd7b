// A number in the JSON report, named by its path. Budgets and comparisons read the report as any
// script would, so a saved report and a fresh one are the same thing to them.
#ifndef ANALYSIS_METRIC_H
#define ANALYSIS_METRIC_H

#include <jansson.h>

#include "core/field.h"
#include "core/text.h"
#include "system/problem.h"

struct metric {
    char path[160];
    enum gcs_unit unit;
    enum gcs_merge merge;
    bool of_command; // it stands at the top of the report, and not in each process
};

// `value` means nothing if `accuracy` is GCS_ABSENT.
struct reading {
    double value;
    enum gcs_accuracy accuracy;
};

// Fails, naming the nearest path, if there is no such number in a report.
bool metric_parse(struct metric *metric, struct gcs_text path, struct problem *problem);
struct metric metric_of_field(enum gcs_field field);

// From one entry of `processes`, or if `of_command` from the report itself.
struct reading metric_read(const struct metric *metric, const json_t *holder);

// One figure for a whole report. Total time and peak RSS are the command's. Otherwise sums are
// added over the processes, peaks are the largest, and the rest are the busiest process's.
struct reading metric_read_whole(const struct metric *metric, const json_t *report);

// The observed process that spent most time in GC, or NULL.
const json_t *busiest_process(const json_t *report);

bool has_lost_events(const json_t *process);
bool was_observed(const json_t *process);

#endif
