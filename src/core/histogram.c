#include "core/histogram.h"

#include <stdlib.h>
#include <string.h>

#include "core/field.h"

// How many low bits of `value` its bucket ignores.
static unsigned bucket_shift(uint64_t value) {
    uint64_t high = value >> GCS_HISTOGRAM_PRECISION | 1;
#ifdef __GNUC__
    return 63 - (unsigned)__builtin_clzll(high);
#else
    unsigned shift = 0;
    while (high >>= 1)
        shift++;
    return shift;
#endif
}

static size_t bucket_index(int64_t value) {
    unsigned shift = bucket_shift((uint64_t)value);
    return ((size_t)shift << GCS_HISTOGRAM_PRECISION) + (size_t)(value >> shift);
}

static int64_t bucket_middle(size_t index) {
    size_t octave = index >> GCS_HISTOGRAM_PRECISION;
    size_t shift = octave > 0 ? octave - 1 : 0;
    uint64_t lowest = (uint64_t)(index - (shift << GCS_HISTOGRAM_PRECISION)) << shift;
    return (int64_t)(lowest + ((UINT64_C(1) << shift) >> 1));
}

static void merge_moments(struct gcs_moments *into, struct gcs_moments from) {
    into->min = into->count == 0 ? from.min : gcs_min(into->min, from.min);
    into->max = gcs_max(into->max, from.max);
    into->count += from.count;
    into->sum = gcs_add(into->sum, from.sum);
    into->sum_of_squares += from.sum_of_squares;
}

void gcs_histogram_add(struct gcs_histogram *histogram, int64_t value) {
    merge_moments(&histogram->moments,
                  (struct gcs_moments){1, value, value, value, (double)value * (double)value});
    histogram->buckets[bucket_index(value)]++;
}

void gcs_histogram_merge(struct gcs_histogram *into, const struct gcs_histogram *from) {
    if (from->moments.count == 0)
        return;
    merge_moments(&into->moments, from->moments);
    size_t last = bucket_index(from->moments.max);
    for (size_t i = bucket_index(from->moments.min); i <= last; i++)
        into->buckets[i] += from->buckets[i];
}

void gcs_histogram_clear(struct gcs_histogram *histogram) {
    size_t first = bucket_index(histogram->moments.min);
    size_t last = bucket_index(histogram->moments.max);
    memset(&histogram->buckets[first], 0, (last - first + 1) * sizeof histogram->buckets[0]);
    histogram->moments = (struct gcs_moments){0};
}

bool gcs_distribution_of(struct gcs_distribution *out, const struct gcs_histogram *histogram) {
    const struct gcs_moments *moments = &histogram->moments;
    *out = (struct gcs_distribution){.moments = *moments};
    if (moments->count == 0)
        return true;
    size_t first = bucket_index(moments->min);
    size_t last = bucket_index(moments->max);
    size_t most = (size_t)gcs_min(moments->count, (int64_t)(last - first + 1));
    out->buckets = malloc(most * sizeof *out->buckets);
    if (!out->buckets)
        return false;
    for (size_t i = first; i <= last; i++) {
        if (histogram->buckets[i] == 0)
            continue;
        int64_t value = gcs_min(gcs_max(bucket_middle(i), moments->min), moments->max);
        out->buckets[out->length++] = (struct gcs_bucket){value, histogram->buckets[i]};
    }
    return true;
}

int64_t gcs_percentile(const struct gcs_distribution *distribution, int64_t per_million) {
    const int64_t million = 1000000;
    int64_t count = distribution->moments.count;
    if (count == 0)
        return -1;
    // The rank rounds up, and is worked out in two parts so that it cannot overflow.
    int64_t rank =
        count / million * per_million + (count % million * per_million + million - 1) / million;
    if (rank <= 1)
        return distribution->moments.min;
    if (rank >= count)
        return distribution->moments.max;
    const struct gcs_bucket *bucket = distribution->buckets;
    for (; rank > bucket->count; bucket++)
        rank -= bucket->count;
    return bucket->value;
}

int64_t gcs_standard_deviation(const struct gcs_moments *moments) {
    if (moments->min == moments->max)
        return 0;
    double mean = (double)moments->sum / (double)moments->count;
    double variance = moments->sum_of_squares / (double)moments->count - mean * mean;
    // The root is found bit by bit, so that embedders need not link libm.
    int64_t root = 0;
    for (int64_t bit = INT64_C(1) << 61; bit > 0; bit >>= 1) {
        double lower_edge = (double)(root + bit) - 0.5;
        if (lower_edge * lower_edge <= variance)
            root += bit;
    }
    return root;
}
