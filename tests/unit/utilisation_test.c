#include "analysis/run.h"
#include "core/clock.h"
#include "support/unit.h"

// Time moves in these steps, so that brute force can try every window.
#define TICK (250 * GCS_MICROSECOND)
#define ORIGIN (7 * GCS_SECOND)

enum { TICKS = 240000 };

static bool paused[TICKS];

static void send_pause(struct gcs_stream *stream, int64_t thread, int64_t start, int64_t elapsed) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_PAUSE);
    gcs_event_set(&event, GCS_THREAD, thread);
    gcs_event_set(&event, GCS_TIME, start);
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_send(stream, &event);
}

static struct run *start_run(struct gcs_stream **stream) {
    struct run *run = run_new();
    run->wants_utilisation = true;
    *stream = run->sink.open(&run->sink);
    gcs_send_phase(*stream, GCS_PHASE_MUT, ORIGIN, GCS_UNKNOWN);
    return run;
}

static const struct utilisation *end_run(struct run *run, struct gcs_stream *stream,
                                         int64_t length) {
    gcs_send_phase(stream, GCS_PHASE_END, ORIGIN + length, GCS_UNKNOWN);
    gcs_send_mark(stream, GCS_EVENT_CLOSE);
    return run->processes[0]->utilisation;
}

static void check_against_brute_force(const struct utilisation *curve, int64_t ticks) {
    static int64_t before[TICKS + 1];
    for (int64_t i = 0; i < ticks; i++)
        before[i + 1] = before[i] + paused[i];
    for (size_t i = 0; i < WINDOW_COUNT; i++) {
        int64_t width = windows[i].length / TICK;
        assert_int_equal(curve[i].accuracy, width <= ticks ? GCS_EXACT : GCS_ABSENT);
        if (width > ticks)
            continue;
        int64_t worst = 0;
        for (int64_t start = 0; start + width <= ticks; start++)
            worst = gcs_max(worst, before[start + width] - before[start]);
        assert_true(curve[i].minimum ==
                    (double)((width - worst) * TICK) / (double)windows[i].length);
        int64_t at = curve[i].at / TICK;
        assert_int_equal(before[at + width] - before[at], worst);
    }
}

TEST(it_equals_brute_force_for_one_thread_and_for_several_that_report_late) {
    uint64_t seed = 11;
    for (int trial = 0; trial < 40; trial++) {
        int64_t ticks = trial % 4 == 0 ? TICKS : 1 + random_below(&seed, TICKS / 4);
        int64_t threads = 1 + trial % 3;
        int64_t longest = INT64_C(2) << random_below(&seed, trial % 4 == 0 ? 2 : 10);
        int64_t next[3] = {0};
        memset(paused, 0, sizeof paused);
        struct gcs_stream *stream = NULL;
        struct run *run = start_run(&stream);
        // Each thread reports half a second at a time.
        for (int64_t until = 2000; until < ticks + 2000; until += 2000)
            for (int64_t thread = 0; thread < threads; thread++)
                while (next[thread] < gcs_min(until, ticks)) {
                    int64_t start = next[thread];
                    int64_t length = gcs_min(random_below(&seed, longest), ticks - start);
                    send_pause(stream, threads > 1 ? thread : GCS_UNKNOWN, ORIGIN + start * TICK,
                               length * TICK);
                    memset(&paused[start], true, (size_t)length);
                    next[thread] += length + 1 + random_below(&seed, 2 * longest * threads);
                }
        if (trial % 2)
            run_update_reports(run);
        check_against_brute_force(end_run(run, stream, ticks * TICK), ticks);
        run_free(run);
    }
}

TEST(it_is_absent_without_times_and_whole_without_pauses) {
    struct gcs_stream *stream = NULL;
    struct run *run = start_run(&stream);
    assert_true(end_run(run, stream, GCS_SECOND)[0].minimum == 1);
    run_free(run);
    run = start_run(&stream);
    send_pause(stream, GCS_UNKNOWN, GCS_UNKNOWN, 5);
    assert_int_equal(end_run(run, stream, GCS_SECOND)[0].accuracy, GCS_ABSENT);
    run_free(run);
}

TEST(past_its_memory_the_long_windows_are_labelled_and_the_short_ones_stay_exact) {
    struct gcs_stream *stream = NULL;
    struct run *run = start_run(&stream);
    for (int64_t time = 0; time < 12 * GCS_SECOND; time += 10000)
        send_pause(stream, GCS_UNKNOWN, ORIGIN + time, 2500);
    const struct utilisation *curve = end_run(run, stream, 12 * GCS_SECOND);
    assert_true(curve[0].accuracy == GCS_EXACT && curve[0].minimum == 0.75);
    assert_int_equal(curve[WINDOW_COUNT - 1].accuracy, GCS_UPPER_BOUND);
    run_free(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_equals_brute_force_for_one_thread_and_for_several_that_report_late),
        cmocka_unit_test(it_is_absent_without_times_and_whole_without_pauses),
        cmocka_unit_test(
            past_its_memory_the_long_windows_are_labelled_and_the_short_ones_stay_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
