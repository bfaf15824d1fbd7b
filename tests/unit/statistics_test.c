#include "analysis/statistics.h"

#include <math.h>

#include "analysis/comparison.h"
#include "core/text.h"
#include "support/unit.h"

static struct sample sample_of(const double *values, size_t count) {
    struct sample sample = {0};
    for (size_t i = 0; i < count; i++)
        sample_add(&sample, values[i]);
    return sample;
}

#define SAMPLE(...) sample_of((double[]){__VA_ARGS__}, GCS_COUNT_OF(((double[]){__VA_ARGS__})))

static struct change change_of(struct sample a, struct sample b) { return compare_samples(&a, &b); }

TEST(t_matches_the_published_table) {
    static const double table[][2] = {{1, 12.7062}, {2, 4.3027},   {5, 2.5706},     {9, 2.2622},
                                      {30, 2.0423}, {120, 1.9799}, {100000, 1.9600}};
    for (size_t i = 0; i < GCS_COUNT_OF(table); i++)
        assert_true(fabs(student_t95(table[i][0]) - table[i][1]) < 0.0001);
}

TEST(mean_and_deviation_are_those_of_a_known_sample) {
    struct sample sample = SAMPLE(2, 4, 4, 4, 5, 5, 7, 9);
    assert_true(fabs(sample.mean - 5) < 1e-12 && sample.min == 2 && sample.max == 9);
    assert_true(fabs(sample_deviation(&sample) - sqrt(32.0 / 7)) < 1e-12);
}

TEST(against_a_steady_baseline_the_interval_is_the_plain_t_interval) {
    // The mean is 12 and its standard error 2 / sqrt(3), with two degrees of freedom.
    struct change change = change_of(SAMPLE(10, 10, 10), SAMPLE(10, 12, 14));
    assert_true(fabs(change.ratio - 1.2) < 1e-12);
    assert_true(fabs(change.low - 0.70317) < 0.0001 && fabs(change.high - 1.69683) < 0.0001);
    assert_int_equal(change.verdict, VERDICT_SAME);
}

TEST(the_interval_solves_fiellers_quadratic) {
    // (20 - 10 r)^2 = 2.7764^2 (1 + r^2) / 3, with four degrees of freedom.
    struct change change = change_of(SAMPLE(9, 10, 11), SAMPLE(19, 20, 21));
    assert_true(fabs(change.low - 1.6858) < 0.0002 && fabs(change.high - 2.4197) < 0.0002);
    assert_int_equal(change.verdict, VERDICT_HIGHER);
    assert_int_equal(change_of(SAMPLE(19, 20, 21), SAMPLE(9, 10, 11)).verdict, VERDICT_LOWER);
}

TEST(one_sample_claims_nothing_and_zeros_and_equal_values_are_exact) {
    struct change single = change_of(SAMPLE(10), SAMPLE(30, 31));
    assert_true(single.ratio == 3.05 && isnan(single.low) && single.verdict == VERDICT_SAME);
    assert_int_equal(change_of(SAMPLE(3e15, 3e15, 3e15), SAMPLE(3e15, 3e15)).verdict, VERDICT_SAME);
    assert_int_equal(change_of(SAMPLE(7, 7), SAMPLE(8, 8)).verdict, VERDICT_HIGHER);
    assert_true(change_of(SAMPLE(0, 0), SAMPLE(0, 0)).ratio == 1);
    assert_int_equal(change_of(SAMPLE(0, 0), SAMPLE(5, 5.1)).verdict, VERDICT_HIGHER);
    assert_int_equal(change_of(SAMPLE(5, 5.1), SAMPLE(0, 0)).verdict, VERDICT_LOWER);
}

static double uniform(uint64_t *seed) { return ((double)(next_random(seed) >> 11) + 0.5) / 0x1p53; }

static double normal(uint64_t *seed) {
    return sqrt(-2 * log(uniform(seed))) * cos(2 * M_PI * uniform(seed));
}

static double steady_time(uint64_t *seed) { return 100 + 3 * normal(seed); }
static double skewed_pause(uint64_t *seed) { return exp(normal(seed)); }
static double time_with_outliers(uint64_t *seed) {
    return steady_time(seed) + (uniform(seed) < 0.1) * 50;
}
static double small_count(uint64_t *seed) { return 20 + (uniform(seed) < 0.3); }

enum { TRIALS = 2000 };

static double share_changed(double (*draw)(uint64_t *), int runs, double factor) {
    uint64_t seed = 7;
    int changed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct sample a = {0};
        struct sample b = {0};
        for (int run = 0; run < runs; run++) {
            sample_add(&a, draw(&seed));
            sample_add(&b, factor * draw(&seed));
        }
        changed += compare_samples(&a, &b).verdict != VERDICT_SAME;
    }
    return (double)changed / TRIALS;
}

TEST(a_command_against_itself_has_changed_in_about_one_trial_of_twenty_at_most) {
    double (*const draws[])(uint64_t *) = {steady_time, skewed_pause, time_with_outliers,
                                           small_count};
    for (size_t i = 0; i < GCS_COUNT_OF(draws); i++) {
        assert_true(share_changed(draws[i], 10, 1) < 0.062);
        assert_true(share_changed(draws[i], 3, 1) < 0.062);
    }
    assert_true(share_changed(steady_time, 10, 1) > 0.035);
}

TEST(a_rise_of_a_tenth_is_caught) { assert_true(share_changed(steady_time, 10, 1.1) > 0.99); }

static enum verdict verdict_on_rise(const char *path, double rise) {
    struct comparison comparison;
    comparison_init(&comparison, (char *[]){"a", "b"}, 2);
    size_t metric = 0;
    while (strcmp(comparison.metrics[metric].metric.path, path) != 0)
        metric++;
    comparison.subjects[0].samples[metric] = SAMPLE(1e7, 1e7, 1e7);
    comparison.subjects[1].samples[metric] = SAMPLE(1e7 + rise, 1e7 + rise, 1e7 + rise);
    enum verdict verdict = comparison_change(&comparison, 1, metric).verdict;
    comparison_free(&comparison);
    return verdict;
}

TEST(a_change_in_rss_below_what_the_kernel_resolves_is_none) {
    assert_int_equal(verdict_on_rise("bytes.max_rss", 100000), VERDICT_SAME);
    assert_int_equal(verdict_on_rise("bytes.max_rss", 200000), VERDICT_HIGHER);
    assert_int_equal(verdict_on_rise("bytes.allocated", 100000), VERDICT_HIGHER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(t_matches_the_published_table),
        cmocka_unit_test(mean_and_deviation_are_those_of_a_known_sample),
        cmocka_unit_test(against_a_steady_baseline_the_interval_is_the_plain_t_interval),
        cmocka_unit_test(the_interval_solves_fiellers_quadratic),
        cmocka_unit_test(one_sample_claims_nothing_and_zeros_and_equal_values_are_exact),
        cmocka_unit_test(a_command_against_itself_has_changed_in_about_one_trial_of_twenty_at_most),
        cmocka_unit_test(a_rise_of_a_tenth_is_caught),
        cmocka_unit_test(a_change_in_rss_below_what_the_kernel_resolves_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
