// What is said of budgets, on stderr.
#ifndef OUTPUT_BUDGET_H
#define OUTPUT_BUDGET_H

#include <stdio.h>

#include "analysis/budget.h"
#include "core/format.h"

void print_budget_remarks(FILE *out, const struct budget_remark *remarks, size_t count,
                          struct gcs_style style);

#endif
