// Pause lengths, in the same memory however many there are.
//
// Each power of two has 512 buckets, so the middle of a bucket is within 0.1% of anything in it.
// Count, sum, minimum and maximum are exact.
#ifndef GCS_HISTOGRAM_H
#define GCS_HISTOGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GCS_HISTOGRAM_PRECISION = 9,
    GCS_HISTOGRAM_BUCKETS = (64 - GCS_HISTOGRAM_PRECISION) << GCS_HISTOGRAM_PRECISION,
};

struct gcs_moments {
    int64_t count, sum, min, max;
    double sum_of_squares;
};

// All zeros is empty. Pages of buckets outside min..max are never touched.
struct gcs_histogram {
    struct gcs_moments moments;
    int64_t buckets[GCS_HISTOGRAM_BUCKETS];
};

// `value` is not negative.
void gcs_histogram_add(struct gcs_histogram *histogram, int64_t value);
void gcs_histogram_merge(struct gcs_histogram *into, const struct gcs_histogram *from);
void gcs_histogram_clear(struct gcs_histogram *histogram);

struct gcs_bucket {
    int64_t value, count;
};

// A histogram's occupied buckets, in rising order: what a report keeps of it.
struct gcs_distribution {
    struct gcs_moments moments;
    struct gcs_bucket *buckets; // malloc'd
    size_t length;
};

// False without memory.
bool gcs_distribution_of(struct gcs_distribution *out, const struct gcs_histogram *histogram);

// The nearest-rank percentile, in parts per million: 990000 is p99. -1 if there are no values.
int64_t gcs_percentile(const struct gcs_distribution *distribution, int64_t per_million);

// Of the whole population; 0 if there are no values.
int64_t gcs_standard_deviation(const struct gcs_moments *moments);

#endif
