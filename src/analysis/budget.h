// Limits that each process of a run is held to.
#ifndef ANALYSIS_BUDGET_H
#define ANALYSIS_BUDGET_H

#include "analysis/condition.h"

struct budget {
    const char *text; // as typed
    struct condition condition;
    double limit;
};

bool budget_parse(struct budget *budget, const char *text, struct problem *problem);

// Something about a budget that must be said.
struct budget_remark {
    enum {
        BUDGET_EXCEEDED,
        BUDGET_EVENTS_LOST,
        BUDGET_NOT_MEASURED, // by any process
        BUDGET_ONLY_A_BOUND, // met, but the true figure may not be
        BUDGET_NOT_OBSERVED, // by this process, though by another
    } what;
    const struct budget *budget;
    const json_t *process; // NULL for the run as a whole
    struct reading reading;
};

static inline bool breaks_budget(const struct budget_remark *remark) {
    return remark->what <= BUDGET_NOT_MEASURED;
}

// A malloc'd array, of `*count` remarks, that points into `report`.
struct budget_remark *budget_check(const struct budget *budget, const json_t *report,
                                   size_t *count);

#endif
