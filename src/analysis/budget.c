#include "analysis/budget.h"

#include "core/path.h"
#include "system/memory.h"
#include "system/quantity.h"

static bool parse_limit(struct budget *budget, struct problem *problem) {
    const struct condition *condition = &budget->condition;
    if (!condition_parse(&budget->condition, budget->text, problem) ||
        !parse_quantity(condition->value, condition->metric.unit, &budget->limit, problem))
        return false;
    // As a share of 1, this would be a limit that nothing can break.
    return condition->metric.unit != GCS_SHARE || budget->limit <= 1 ||
           strchr(condition->value, '%') ||
           fail(problem, "a share runs from 0 to 1; did you mean '%s%%'?", condition->value);
}

bool budget_parse(struct budget *budget, const char *text, struct problem *problem) {
    budget->text = text;
    struct problem cause = {""};
    return parse_limit(budget, &cause) || fail(problem, "--budget: %s", cause.text);
}

// False if there is nothing to say.
static bool judge(struct budget_remark *remark, const json_t *holder) {
    const struct condition *condition = &remark->budget->condition;
    enum gcs_accuracy accuracy = remark->reading.accuracy;
    if (accuracy != GCS_ABSENT &&
        !condition_holds(condition, remark->reading.value, remark->budget->limit))
        remark->what = BUDGET_EXCEEDED;
    else if (has_lost_events(holder) && strcmp(condition->metric.path, "lost_events") != 0)
        remark->what = BUDGET_EVENTS_LOST;
    else if (accuracy == (condition->above ? GCS_UPPER_BOUND : GCS_LOWER_BOUND))
        remark->what = BUDGET_ONLY_A_BOUND;
    else if (accuracy == GCS_ABSENT && !was_observed(holder))
        remark->what = BUDGET_NOT_OBSERVED;
    else
        return false;
    return true;
}

// With no pause at all, there is no longest pause, but none was too long.
static bool never_paused(const struct budget *budget, const json_t *process) {
    struct metric pauses = metric_of_field(GCS_PAUSES_COUNT);
    struct reading count = metric_read(&pauses, process);
    return !budget->condition.above && gcs_path_below(budget->condition.metric.path, "pauses") &&
           count.accuracy == GCS_EXACT && count.value == 0;
}

struct budget_remark *budget_check(const struct budget *budget, const json_t *report,
                                   size_t *count) {
    const struct metric *metric = &budget->condition.metric;
    const json_t *processes = json_object_get(report, "processes");
    size_t holders = metric->of_command ? 1 : json_array_size(processes);
    struct budget_remark *remarks = allocate(holders + 1, sizeof *remarks);
    bool measured = false;
    *count = 0;
    for (size_t i = 0; i < holders; i++) {
        const json_t *process = metric->of_command ? NULL : json_array_get(processes, i);
        const json_t *holder = process ? process : report;
        struct budget_remark remark = {
            .budget = budget, .process = process, .reading = metric_read(metric, holder)};
        measured |= remark.reading.accuracy != GCS_ABSENT || never_paused(budget, holder);
        if (judge(&remark, holder))
            remarks[(*count)++] = remark;
    }
    if (!measured)
        remarks[(*count)++] = (struct budget_remark){.what = BUDGET_NOT_MEASURED, .budget = budget};
    return remarks;
}
