#include <stdlib.h>

#include "analysis/timeline.h"
#include "core/clock.h"
#include "support/unit.h"

enum { READINGS_MAX = 5 * SERIES_SLOTS_MAX };

// Steady, in bursts, with repeats, out of order, or over all the time there is.
static int64_t next_time(uint64_t *seed, int shape, int64_t time) {
    switch (shape) {
    case 0:
        return time + 1 + random_below(seed, 1000);
    case 1:
        return time + (random_below(seed, 500) ? random_below(seed, 10) : GCS_SECOND);
    case 2:
        return time + (random_below(seed, 20) == 0);
    case 3:
        return gcs_excess(time + 1100, random_below(seed, 2000));
    default:
        return random_below(seed, INT64_MAX);
    }
}

static int earliest_first(const void *left, const void *right) {
    const struct point *a = left;
    const struct point *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

// Each slot must stand for just the readings that fall in it.
static void check_slots(const struct series *series, const struct point *next, size_t count) {
    const struct point *end = next + count;
    for (const struct slot *slot = series->slots; slot < series->slots + series->length; slot++) {
        const struct point *first = next;
        int64_t sum = 0;
        bool has_highest = false;
        bool has_lowest = false;
        for (; next < end && next->time <= slot->last_time; next++) {
            assert_in_range(next->value, slot->lowest.value, slot->highest.value);
            has_highest |= memcmp(next, &slot->highest, sizeof *next) == 0;
            has_lowest |= memcmp(next, &slot->lowest, sizeof *next) == 0;
            sum += next->value;
        }
        assert_true(has_highest && has_lowest);
        assert_true((uint64_t)(slot->last_time - first->time) < series->width);
        assert_int_equal(slot->count, next - first);
        assert_int_equal(slot->sum, sum);
    }
    assert_ptr_equal(next, end);
}

TEST(thinning_keeps_the_extremes_and_the_sum_of_every_stretch) {
    static struct point points[READINGS_MAX];
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        size_t count = 2 + (size_t)random_below(&seed, READINGS_MAX - 2);
        size_t limit = trial < 5 ? 1 : 1 + (size_t)random_below(&seed, (int64_t)count - 1);
        struct series series = {0};
        int64_t time = 0;
        for (size_t i = 0; i < count; i++) {
            time = next_time(&seed, trial % 5, time);
            points[i] = (struct point){time, random_below(&seed, GCS_SECOND)};
            series_add(&series, points[i]);
        }
        assert_true(series.length <= SERIES_SLOTS_MAX);
        series_thin(&series, limit);
        assert_in_range(series.length, 1, limit);
        qsort(points, count, sizeof *points, earliest_first);
        check_slots(&series, points, count);
        series_free(&series);
    }
}

TEST(thinning_goes_no_further_than_it_must) {
    struct series series = {0};
    for (int64_t time = 0; time < 1000; time++)
        series_add(&series, (struct point){time / 2, 1});
    series_thin(&series, 1000);
    assert_int_equal(series.length, 1000);
    series_thin(&series, 499);
    assert_int_equal(series.length, 250);
    series_free(&series);
}

static void add_pause(struct timeline *timeline, struct gcs_process *process, const char *kind,
                      int64_t time, int64_t thread) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.flags = GCS_PAUSED;
    event.name = gcs_text_of(kind);
    gcs_event_set(&event, GCS_TIME, time);
    gcs_event_set(&event, GCS_THREAD, thread);
    gcs_event_set(&event, GCS_ELAPSED, 5);
    gcs_event_set(&event, GCS_ALLOCATED, 100);
    gcs_process_add(process, &event);
    timeline_add(timeline, process, &event);
}

TEST(a_rare_kind_is_kept_whole_and_every_thread_counts) {
    struct timeline *timeline = &(struct timeline){0};
    struct gcs_process *process = gcs_process_new();
    for (int64_t i = 1; i <= 100000; i++)
        add_pause(timeline, process, i % 5000 ? "common" : "rare", 10 * i, i % 40);
    timelines_fit(&timeline, 1, 2000);
    assert_int_equal(timeline->pauses[1].length, 20);
    assert_int_equal(timeline->lanes[LANES_MAX - 1].thread, LANE_OF_THE_REST);
    size_t slots = timeline->pauses[0].length + timeline->pauses[1].length;
    int64_t allocated = 0;
    for (size_t i = 0; i < timeline->lane_count; i++) {
        const struct series *flow = &timeline->lanes[i].series[FLOW_ALLOCATED];
        slots += flow->length;
        for (size_t j = 0; j < flow->length; j++)
            allocated += flow->slots[j].sum;
    }
    assert_in_range(slots, 500, 2000);
    assert_int_equal(allocated, 100 * 100000);
    timeline_free(timeline);
    gcs_process_free(process);
}

TEST(pauses_without_times_are_numbered) {
    struct timeline timeline = {0};
    struct gcs_process *process = gcs_process_new();
    for (int i = 0; i < 3; i++)
        add_pause(&timeline, process, NULL, GCS_UNKNOWN, GCS_UNKNOWN);
    assert_int_equal(timeline.axis, AXIS_ORDER);
    assert_int_equal(timeline.pauses[UNNAMED_KIND].slots[2].highest.time, 3);
    timeline_free(&timeline);
    gcs_process_free(process);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thinning_keeps_the_extremes_and_the_sum_of_every_stretch),
        cmocka_unit_test(thinning_goes_no_further_than_it_must),
        cmocka_unit_test(a_rare_kind_is_kept_whole_and_every_thread_counts),
        cmocka_unit_test(pauses_without_times_are_numbered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
