// The figures of several subjects, each set against the first.
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/condition.h"
#include "analysis/statistics.h"

enum { COMPARED_METRICS_MAX = 32 };

struct compared_metric {
    struct metric metric;
    const char *label; // NULL where the path is all there is
};

// A command, or a saved report, recording or log.
struct subject {
    const char *name;
    size_t runs;
    struct sample samples[COMPARED_METRICS_MAX];
    enum gcs_accuracy accuracy[COMPARED_METRICS_MAX];
    bool lost_events;
    json_t *last_report;
};

// A change that fails the comparison: 'bytes.allocated>+5%'.
struct gate {
    const char *text;
    struct condition condition;
    double ratio;
    size_t metric;
};

struct comparison {
    struct compared_metric metrics[COMPARED_METRICS_MAX];
    size_t metric_count;
    struct subject *subjects;
    size_t subject_count;
    struct gate *gates;
    size_t gate_count, gate_capacity;
    bool interrupted;
};

void comparison_init(struct comparison *comparison, char *const *names, size_t count);
void comparison_free(struct comparison *comparison);

// Before any run is added.
bool comparison_add_gate(struct comparison *comparison, const char *text, struct problem *problem);

// Takes over `report`.
void comparison_add_run(struct comparison *comparison, size_t subject, json_t *report);

// Whether any subject has the metric.
bool comparison_has(const struct comparison *comparison, size_t metric);

struct change comparison_change(const struct comparison *comparison, size_t subject, size_t metric);

enum gate_outcome {
    GATE_PASSED,
    GATE_PASSED_ON_A_BOUND, // which the true figure may be past
    GATE_CHANGED,
    GATE_NOT_MEASURED,
    GATE_EVENTS_LOST
};

// A change fails a gate if it is past the limit, and is not one that the interval calls the same.
enum gate_outcome comparison_check(const struct comparison *comparison, size_t subject,
                                   const struct gate *gate);

#endif
