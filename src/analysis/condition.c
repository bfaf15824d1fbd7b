#include "analysis/condition.h"

#include <math.h>

bool condition_parse(struct condition *condition, const char *text, struct problem *problem) {
    const char *relation = strpbrk(text, "<>");
    if (!relation)
        return fail(problem,
                    "'%s' has no <, <=, > or >= in it; did the shell take it? Put it in quotes",
                    text);
    struct gcs_text path = gcs_text_between(text + strspn(text, " ."), relation);
    while (path.length > 0 && path.bytes[path.length - 1] == ' ')
        path.length--;
    condition->above = *relation == '>';
    condition->or_equal = relation[1] == '=';
    condition->value = relation + 1 + condition->or_equal;
    condition->value += strspn(condition->value, " ");
    return metric_parse(&condition->metric, path, problem);
}

bool condition_holds(const struct condition *condition, double figure, double limit) {
    // Neither 1.1ms nor 5% is exact in binary.
    if (fabs(figure - limit) <= 4e-16 * fabs(limit))
        return condition->or_equal;
    return (figure > limit) == condition->above;
}
