// The search, against a simulated program and clock.
#include "analysis/tuning.h"

#include <stdlib.h>

#include "analysis/invocation.h"
#include "core/clock.h"
#include "support/unit.h"
#include "system/memory.h"

static const struct runtime simulated = {
    .name = "simulated",
    .arguments_open = "@open",
    .arguments_close = "--",
    .settings =
        (const struct setting[]){
            {"nursery", "TUNING_TEST", ",",
             (const char *const[]){"1", "4", "16", "64", "1024", NULL}},
            {"mode", "TUNING_TEST", ",", (const char *const[]){"crash", "hang", "harmless", NULL}},
            {"ratio", NULL, NULL, (const char *const[]){"ratio 2", NULL}},
            {0},
        },
};

static struct {
    int64_t now;
    uint64_t seed;
    double mutator, collector; // seconds, the latter with the default nursery of 2 MB
    double noise;
    bool nursery_matters;
} world;

static int64_t simulated_now(void) { return world.now; }
static const struct runtime *find_simulated(const char *name) { return name ? &simulated : NULL; }

static json_t *simulate(struct tuning *tuning, const struct candidate *candidate,
                        int64_t time_limit, int64_t memory_limit, enum fate *fate) {
    (void)tuning;
    double nursery = candidate->values[0] ? strtod(candidate->values[0], NULL) : 2;
    const char *mode = candidate->values[1] ? candidate->values[1] : "";
    double gc = 1e9 * world.collector * (world.nursery_matters ? 2 / nursery : 1);
    double jitter = 1 + world.noise * (double)random_below(&world.seed, 1000) / 1000;
    double elapsed = strcmp(mode, "hang") == 0 ? 1e18 : (1e9 * world.mutator + gc) * jitter;
    double rss = 1e6 * (10 + nursery);
    world.now += gcs_min((int64_t)elapsed, time_limit);
    *fate = strcmp(mode, "crash") == 0                        ? FATE_FAILED
            : (int64_t)elapsed > time_limit                   ? FATE_TOO_SLOW
            : memory_limit > 0 && (int64_t)rss > memory_limit ? FATE_TOO_LARGE
                                                              : FATE_KEPT;
    if (*fate != FATE_KEPT)
        return NULL;
    return json_pack("{s:[s], s:f, s:f, s:[{s:s, s:[s], s:{s:f}, s:{s:{s:f}}}]}", "command",
                     "program", "elapsed_ns", elapsed, "max_rss", rss, "processes", "runtime",
                     "simulated", "argv", "program", "pauses", "max_ns", 1e6 * nursery * jitter,
                     "time", "gc", "elapsed_ns", gc);
}

static struct tuning *tuning;

static enum conclusion search(enum goal goal, int64_t memory_cap) {
    *tuning = (struct tuning){.goal = goal,
                              .memory_cap = memory_cap,
                              .time_limit = 60 * GCS_SECOND,
                              .run = simulate,
                              .now = simulated_now};
    world.now = 0;
    tuning_search(tuning, find_simulated);
    json_decref(tuning->first_report);
    return tuning->conclusion;
}

static int make_world(void **state) {
    (void)state;
    tuning = allocate(1, sizeof *tuning);
    world.mutator = world.collector = 0.4;
    world.noise = 0.02;
    world.nursery_matters = true;
    return 0;
}

static int free_world(void **state) {
    (void)state;
    free(tuning);
    return 0;
}

TEST(it_finds_the_fastest_under_the_cap_and_drops_what_fails_or_hangs) {
    assert_int_equal(search(GOAL_TIME, 0), TUNING_WINNER);
    assert_string_equal(tuning->best->values[0], "64");
    assert_null(tuning->best->values[1]);
    size_t fates[FATE_TOO_LARGE + 1] = {0};
    for (size_t i = 0; i < tuning->candidate_count; i++)
        fates[tuning->candidates[i].fate]++;
    assert_true(fates[FATE_FAILED] == 1 && fates[FATE_TOO_SLOW] >= 1 && fates[FATE_TOO_LARGE] == 1);
    assert_true(world.now < 60 * GCS_SECOND);
    assert_int_equal(search(GOAL_TIME, 30000000), TUNING_WINNER);
    assert_string_equal(tuning->best->values[0], "16");
}

TEST(other_goals_are_not_bought_with_any_amount_of_time) {
    world.collector = 0.1;
    assert_int_equal(search(GOAL_PAUSE, 0), TUNING_WINNER);
    assert_string_equal(tuning->best->values[0], "1");
    assert_int_equal(search(GOAL_MEMORY, 0), TUNING_WINNER);
    world.collector = 1;
    assert_int_equal(search(GOAL_MEMORY, 0), TUNING_NO_WINNER);
}

TEST(noise_alone_seldom_makes_a_winner) {
    world.nursery_matters = false;
    world.noise = 0.4;
    int winners = 0;
    for (int trial = 0; trial < 200; trial++)
        winners += search(GOAL_TIME, 0) == TUNING_WINNER;
    assert_true(winners <= 10);
}

TEST(it_stops_early_when_there_is_nothing_to_gain_or_no_time) {
    world.collector = 0.001;
    assert_int_equal(search(GOAL_TIME, 0), TUNING_NOTHING_TO_GAIN);
    assert_int_equal(tuning->candidate_count, 1);
    world.mutator = world.collector = 10;
    assert_int_equal(search(GOAL_TIME, 0), TUNING_OUT_OF_TIME);
    assert_true(world.now < 60 * GCS_SECOND);
}

TEST(settings_are_added_to_the_users_own) {
    search(GOAL_TIME, 0);
    setenv("TUNING_TEST", "mine", 1);
    struct invocation invocation;
    invocation_init(&invocation, tuning,
                    &(struct candidate){.values = {"4", "harmless", "ratio 2"}},
                    (char *[]){"program", "a b", NULL});
    assert_string_equal(invocation.variables[0], "TUNING_TEST=mine,4,harmless");
    assert_null(invocation.variables[1]);
    static const char *const expected[] = {"program", "@open", "ratio", "2", "--", "a b"};
    for (size_t i = 0; i < GCS_COUNT_OF(expected); i++)
        assert_string_equal(invocation.argv[i], expected[i]);
    assert_null(invocation.argv[GCS_COUNT_OF(expected)]);
    invocation_free(&invocation);

    invocation_init(&invocation, tuning, &(struct candidate){.values = {[2] = "ratio 2"}},
                    (char *[]){"program", "@open", "mine", "--", NULL});
    static const char *const merged[] = {"program", "@open", "mine", "ratio", "2", "--"};
    for (size_t i = 0; i < GCS_COUNT_OF(merged); i++)
        assert_string_equal(invocation.argv[i], merged[i]);
    invocation_free(&invocation);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, make_world, free_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(it_finds_the_fastest_under_the_cap_and_drops_what_fails_or_hangs),
        CASE(other_goals_are_not_bought_with_any_amount_of_time),
        CASE(noise_alone_seldom_makes_a_winner),
        CASE(it_stops_early_when_there_is_nothing_to_gain_or_no_time),
        CASE(settings_are_added_to_the_users_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
