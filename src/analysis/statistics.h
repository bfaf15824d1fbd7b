// Comparing two sets of runs. A run is the unit of sampling.
#ifndef ANALYSIS_STATISTICS_H
#define ANALYSIS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

// All zeros is empty.
struct sample {
    size_t count;
    double mean, min, max;
    double squared_deviations;
};

void sample_add(struct sample *sample, double value);

// With n - 1 in the divisor. NAN for fewer than two values.
double sample_deviation(const struct sample *sample);

// The t for which P(|T| < t) is 95%, for any `freedom` from 1 up.
double student_t95(double freedom);

enum verdict { VERDICT_SAME, VERDICT_LOWER, VERDICT_HIGHER };

static inline const char *verdict_name(enum verdict verdict) {
    return verdict == VERDICT_SAME ? "same" : verdict == VERDICT_LOWER ? "lower" : "higher";
}

// Each number is NAN where there is none, and may be INFINITY.
struct change {
    double ratio;         // of the means, B over A
    double low, high;     // its 95% interval; there is none unless each side has two values or more
    enum verdict verdict; // the same, unless the interval leaves out 1
};

// Fieller's interval, with Welch's degrees of freedom. The values must not be negative.
struct change compare_samples(const struct sample *a, const struct sample *b);

#endif
