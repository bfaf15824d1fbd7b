#include "analysis/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "system/memory.h"
#include "system/quantity.h"

// The kernel adds each CPU's count of resident pages to the total in batches of 32 or more.
enum { RSS_RESOLUTION = 32 * 4096 };

void comparison_init(struct comparison *comparison, char *const *names, size_t count) {
    static const struct {
        enum gcs_field field;
        const char *label;
    } usual[] = {
        {GCS_TOTAL_ELAPSED, "wall time"},   {GCS_TOTAL_CPU, "CPU time"},
        {GCS_GC_ELAPSED, "GC time"},        {GCS_CONCURRENT_CPU, "concurrent CPU"},
        {GCS_BYTES_ALLOCATED, "allocated"}, {GCS_COLLECTIONS_COUNT, "collections"},
        {GCS_PAUSES_COUNT, "pauses"},       {GCS_PAUSES_P99, "p99 pause"},
        {GCS_PAUSES_MAX, "longest pause"},  {GCS_BYTES_MAX_RSS, "max RSS"},
    };
    *comparison = (struct comparison){.subjects = allocate(count, sizeof(struct subject)),
                                      .subject_count = count};
    for (size_t i = 0; i < count; i++)
        comparison->subjects[i].name = names[i];
    for (size_t i = 0; i < GCS_COUNT_OF(usual); i++)
        comparison->metrics[comparison->metric_count++] =
            (struct compared_metric){metric_of_field(usual[i].field), usual[i].label};
}

void comparison_free(struct comparison *comparison) {
    for (size_t i = 0; i < comparison->subject_count; i++)
        json_decref(comparison->subjects[i].last_report);
    free(comparison->subjects);
    free(comparison->gates);
}

static bool parse_gate(struct gate *gate, struct problem *problem) {
    if (!condition_parse(&gate->condition, gate->text, problem))
        return false;
    const char *change = gate->condition.value;
    bool falls = change[0] == '-';
    double share = 0;
    struct problem ignored = {""};
    if (!strchr(change, '%') ||
        !parse_quantity(change + (falls || change[0] == '+'), GCS_SHARE, &share, &ignored))
        return fail(problem, "'%s' is not a change, such as +5%% or -10%%", change);
    gate->ratio = falls ? 1 - share : 1 + share;
    return true;
}

bool comparison_add_gate(struct comparison *comparison, const char *text, struct problem *problem) {
    struct gate gate = {.text = text};
    struct problem cause = {""};
    if (!parse_gate(&gate, &cause))
        return fail(problem, "--fail-on: %s", cause.text);
    while (gate.metric < comparison->metric_count &&
           strcmp(comparison->metrics[gate.metric].metric.path, gate.condition.metric.path) != 0)
        gate.metric++;
    if (gate.metric == COMPARED_METRICS_MAX)
        return fail(problem, "--fail-on: at most %d figures can be compared", COMPARED_METRICS_MAX);
    if (gate.metric == comparison->metric_count)
        comparison->metrics[comparison->metric_count++].metric = gate.condition.metric;
    comparison->gates = make_room(comparison->gates, &comparison->gate_capacity,
                                  comparison->gate_count, sizeof gate);
    comparison->gates[comparison->gate_count++] = gate;
    return true;
}

void comparison_add_run(struct comparison *comparison, size_t subject_index, json_t *report) {
    struct subject *subject = &comparison->subjects[subject_index];
    subject->runs++;
    for (size_t i = 0; i < comparison->metric_count; i++) {
        struct reading reading = metric_read_whole(&comparison->metrics[i].metric, report);
        if (reading.accuracy == GCS_ABSENT)
            continue;
        sample_add(&subject->samples[i], reading.value);
        subject->accuracy[i] = gcs_accuracy_combine(subject->accuracy[i], reading.accuracy);
    }
    const json_t *processes = json_object_get(report, "processes");
    for (size_t i = 0; i < json_array_size(processes); i++)
        subject->lost_events |= has_lost_events(json_array_get(processes, i));
    json_decref(subject->last_report);
    subject->last_report = report;
}

bool comparison_has(const struct comparison *comparison, size_t metric) {
    for (size_t i = 0; i < comparison->subject_count; i++)
        if (comparison->subjects[i].samples[metric].count > 0)
            return true;
    return false;
}

struct change comparison_change(const struct comparison *comparison, size_t subject,
                                size_t metric) {
    const struct sample *a = &comparison->subjects[0].samples[metric];
    const struct sample *b = &comparison->subjects[subject].samples[metric];
    struct change change = compare_samples(a, b);
    if (strstr(comparison->metrics[metric].metric.path, "max_rss") &&
        fabs(b->mean - a->mean) < RSS_RESOLUTION)
        change.verdict = VERDICT_SAME;
    return change;
}

enum gate_outcome comparison_check(const struct comparison *comparison, size_t subject,
                                   const struct gate *gate) {
    struct change change = comparison_change(comparison, subject, gate->metric);
    if (isnan(change.ratio))
        return GATE_NOT_MEASURED;
    if (comparison->subjects[0].lost_events || comparison->subjects[subject].lost_events)
        return GATE_EVENTS_LOST;
    // A gate such as '>-10%' asks for a gain, and noise is no excuse for missing it.
    bool asks_for_gain = condition_holds(&gate->condition, 1, gate->ratio);
    bool may_be_noise = !isnan(change.low) && change.verdict == VERDICT_SAME && !asks_for_gain;
    if (!may_be_noise && condition_holds(&gate->condition, change.ratio, gate->ratio))
        return GATE_CHANGED;
    enum gcs_accuracy hiding = gate->condition.above ? GCS_LOWER_BOUND : GCS_UPPER_BOUND;
    return comparison->subjects[subject].accuracy[gate->metric] == hiding ? GATE_PASSED_ON_A_BOUND
                                                                          : GATE_PASSED;
}
