// The union of intervals that arrive roughly in time order, in bounded memory: pauses of several
// threads that overlap count once.
#ifndef GCS_COVERAGE_H
#define GCS_COVERAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct gcs_interval {
    int64_t start, end;
};

// All zeros is empty.
struct gcs_coverage {
    struct gcs_interval *recent; // disjoint and in order
    size_t length, capacity;
    size_t limit;    // on `capacity`; 0 for the usual one
    int64_t horizon; // what lies before this has been forgotten
    bool missed;     // an interval reached behind the horizon, so the union is a lower bound
};

// Returns how much of the interval was not covered yet.
int64_t gcs_coverage_add(struct gcs_coverage *coverage, struct gcs_interval interval);

// Forgets the `count` oldest, which is one or more.
void gcs_coverage_forget(struct gcs_coverage *coverage, size_t count);

void gcs_coverage_free(struct gcs_coverage *coverage);

#endif
