#include "analysis/statistics.h"

#include <math.h>

void sample_add(struct sample *sample, double value) {
    sample->min = sample->count > 0 ? fmin(sample->min, value) : value;
    sample->max = sample->count > 0 ? fmax(sample->max, value) : value;
    // Welford's update, which leaves exactly zero for equal values however large.
    double distance = value - sample->mean;
    sample->mean += distance / (double)++sample->count;
    sample->squared_deviations += distance * (value - sample->mean);
}

double sample_deviation(const struct sample *sample) {
    return sample->count > 1 ? sqrt(sample->squared_deviations / (double)(sample->count - 1)) : NAN;
}

// By Simpson's rule, from 0 to `angle`.
static double integrate_cosine_power(double power, double angle) {
    enum { STEPS = 128 };
    double sum = 0;
    for (int i = 0; i <= STEPS; i++)
        sum += (i == 0 || i == STEPS ? 1 : i % 2 ? 4 : 2) * pow(cos(angle * i / STEPS), power);
    return sum * angle / (3 * STEPS);
}

// With t = sqrt(freedom) tan(angle), Student's density is a power of cos(angle). Its integral is
// concave, so Newton's method climbs from 0 to the answer without passing it.
double student_t95(double freedom) {
    double whole = sqrt(M_PI) / 2 * exp(lgamma(freedom / 2) - lgamma((freedom + 1) / 2));
    double angle = 0;
    double step = 1;
    for (int i = 0; i < 30 && fabs(step) > 1e-10; i++) {
        step = (0.95 * whole - integrate_cosine_power(freedom - 1, angle)) /
               pow(cos(angle), freedom - 1);
        angle += step;
    }
    return sqrt(freedom) * tan(angle);
}

static double variance_of_mean(const struct sample *sample) {
    return sample->squared_deviations / (double)(sample->count - 1) / (double)sample->count;
}

static double welch_freedom(const struct sample *a, const struct sample *b) {
    double share = variance_of_mean(a) / (variance_of_mean(a) + variance_of_mean(b));
    return 1 / (share * share / (double)(a->count - 1) +
                (1 - share) * (1 - share) / (double)(b->count - 1));
}

// The interval is every r for which the means of B and of r times A cannot be told apart.
static void find_interval(struct change *change, const struct sample *a, const struct sample *b) {
    change->low = change->high = change->ratio;
    if (variance_of_mean(a) + variance_of_mean(b) == 0)
        return;
    double t = student_t95(welch_freedom(a, b));
    double a_error = t * t * variance_of_mean(a);
    double b_error = t * t * variance_of_mean(b);
    double product = a->mean * b->mean;
    double a_clear = a->mean * a->mean - a_error;
    double b_clear = b->mean * b->mean - b_error;
    double root = sqrt(fmax(a_error * b_clear + b_error * a->mean * a->mean, 0));
    change->low = b_clear > 0 ? b_clear / (product + root) : 0;
    change->high = a_clear > 0 ? (product + root) / a_clear : INFINITY;
}

struct change compare_samples(const struct sample *a, const struct sample *b) {
    struct change change = {NAN, NAN, NAN, VERDICT_SAME};
    if (a->count == 0 || b->count == 0)
        return change;
    change.ratio = a->mean > 0 ? b->mean / a->mean : b->mean > 0 ? INFINITY : 1;
    if (a->count < 2 || b->count < 2)
        return change;
    find_interval(&change, a, b);
    change.verdict = change.low > 1    ? VERDICT_HIGHER
                     : change.high < 1 ? VERDICT_LOWER
                                       : VERDICT_SAME;
    return change;
}
