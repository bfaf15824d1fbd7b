// A limit as a user types it: a path, a relation and a value.
#ifndef ANALYSIS_CONDITION_H
#define ANALYSIS_CONDITION_H

#include "analysis/metric.h"

struct condition {
    struct metric metric;
    bool above; // > or >=, not < or <=
    bool or_equal;
    const char *value; // the rest of the text
};

bool condition_parse(struct condition *condition, const char *text, struct problem *problem);
bool condition_holds(const struct condition *condition, double figure, double limit);

#endif
