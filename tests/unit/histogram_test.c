#include "core/histogram.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "support/unit.h"
#include "system/memory.h"

static struct gcs_distribution distribution_of(const int64_t *values, size_t count) {
    struct gcs_histogram *histogram = allocate(1, sizeof *histogram);
    for (size_t i = 0; i < count; i++)
        gcs_histogram_add(histogram, values[i]);
    struct gcs_distribution distribution;
    assert_true(gcs_distribution_of(&distribution, histogram));
    free(histogram);
    return distribution;
}

TEST(no_values_have_no_percentile) {
    struct gcs_distribution none = distribution_of(NULL, 0);
    assert_int_equal(gcs_percentile(&none, 500000), -1);
}

TEST(one_and_two_values_are_exact) {
    struct gcs_distribution one = distribution_of((int64_t[]){200000001}, 1);
    assert_int_equal(gcs_percentile(&one, 1), 200000001);
    assert_int_equal(gcs_percentile(&one, 500000), 200000001);
    assert_int_equal(gcs_standard_deviation(&one.moments), 0);
    struct gcs_distribution two = distribution_of((int64_t[]){7000003, 1000003}, 2);
    assert_int_equal(gcs_percentile(&two, 500000), 1000003);
    assert_int_equal(gcs_percentile(&two, 500001), 7000003);
    assert_int_equal(gcs_standard_deviation(&two.moments), 3000000);
    free(one.buckets);
    free(two.buckets);
}

TEST(the_extremes_fit_and_the_sum_does_not_wrap) {
    struct gcs_distribution wide = distribution_of((int64_t[]){0, INT64_MAX, INT64_MAX}, 3);
    assert_int_equal(wide.moments.sum, INT64_MAX);
    assert_int_equal(gcs_percentile(&wide, 1), 0);
    assert_true(gcs_percentile(&wide, 500000) > INT64_MAX - INT64_MAX / 1000);
    free(wide.buckets);
}

static int rising(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) -
           (*(const int64_t *)left < *(const int64_t *)right);
}

TEST(percentiles_are_within_a_thousandth_of_a_sorted_array) {
    static const int64_t ranks[] = {1, 250000, 500000, 900000, 990000, 999000, 999999, 1000000};
    static int64_t values[3000];
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        int64_t count = 1 + random_below(&seed, GCS_COUNT_OF(values));
        for (int64_t i = 0; i < count; i++)
            values[i] = random_below(&seed, INT64_C(2) << random_below(&seed, 45));
        struct gcs_distribution distribution = distribution_of(values, (size_t)count);
        qsort(values, (size_t)count, sizeof values[0], rising);
        for (size_t i = 0; i < GCS_COUNT_OF(ranks); i++) {
            int64_t rank = (count * ranks[i] + 999999) / 1000000;
            double exact = (double)values[rank - 1];
            assert_true(fabs((double)gcs_percentile(&distribution, ranks[i]) - exact) <=
                        exact / 1000);
        }
        free(distribution.buckets);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_values_have_no_percentile),
        cmocka_unit_test(one_and_two_values_are_exact),
        cmocka_unit_test(the_extremes_fit_and_the_sum_does_not_wrap),
        cmocka_unit_test(percentiles_are_within_a_thousandth_of_a_sorted_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
