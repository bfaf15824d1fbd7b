#include <stdio.h>

#include "analysis/run.h"
#include "core/print.h"
#include "output/json.h"
#include "support/unit.h"

static struct run *run;
static struct gcs_stream *stream;

static int open_process(void **state) {
    (void)state;
    run = run_new();
    stream = run->sink.open(&run->sink);
    return 0;
}

static int free_process(void **state) {
    (void)state;
    run_free(run);
    return 0;
}

static const struct gcs_report *report(void) {
    run_update_reports(run);
    return run->processes[0]->report;
}

static int64_t figure(enum gcs_field field) { return gcs_whole(&report()->total.figures, field); }
static int accuracy(enum gcs_field field) { return report()->total.figures.accuracy[field]; }

static void collect(const char *kind, int64_t thread, int64_t time, int64_t elapsed, int64_t cpu) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.flags = GCS_PAUSED;
    event.name = gcs_text_of(kind);
    gcs_event_set(&event, GCS_THREAD, thread);
    gcs_event_set(&event, GCS_TIME, time);
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_event_set(&event, GCS_CPU, cpu);
    gcs_send(stream, &event);
}

TEST(the_phases_add_up_and_a_pause_is_gc_in_whichever_phase_it_falls) {
    gcs_send_phase(stream, GCS_PHASE_INIT, 1000, 10);
    collect("minor", GCS_UNKNOWN, 1010, 20, 15);
    gcs_send_phase(stream, GCS_PHASE_MUT, 1100, 90);
    collect("minor", GCS_UNKNOWN, 1200, 300, 200);
    gcs_send_phase(stream, GCS_PHASE_EXIT, 1900, 700);
    collect("major", GCS_UNKNOWN, 1910, 50, 40);
    gcs_send_phase(stream, GCS_PHASE_END, 2000, 760);
    assert_int_equal(figure(GCS_INIT_ELAPSED), 80);
    assert_int_equal(figure(GCS_MUT_ELAPSED), 500);
    assert_int_equal(figure(GCS_GC_ELAPSED), 370);
    assert_int_equal(figure(GCS_EXIT_ELAPSED), 50);
    assert_int_equal(figure(GCS_TOTAL_ELAPSED), 1000);
    assert_int_equal(figure(GCS_MUT_CPU), 410);
    assert_int_equal(figure(GCS_TOTAL_CPU), 750);
    assert_true(gcs_real(&report()->total.figures, GCS_GC_ELAPSED_SHARE) == 370.0 / 920);
    assert_true(gcs_real(&report()->total.figures, GCS_PRODUCTIVITY) == 410.0 / 750);
}

TEST(what_was_not_measured_is_absent) {
    collect("minor", GCS_UNKNOWN, GCS_UNKNOWN, 20, GCS_UNKNOWN);
    assert_int_equal(figure(GCS_GC_ELAPSED), 20);
    static const enum gcs_field absent[] = {GCS_GC_CPU,          GCS_TOTAL_ELAPSED,
                                            GCS_MUT_ELAPSED,     GCS_PRODUCTIVITY,
                                            GCS_BYTES_ALLOCATED, GCS_COLLECTIONS_FORCED};
    for (size_t i = 0; i < GCS_COUNT_OF(absent); i++)
        assert_int_equal(accuracy(absent[i]), GCS_ABSENT);
}

TEST(an_exit_of_which_only_the_start_was_seen_has_no_length) {
    gcs_send_phase(stream, GCS_PHASE_MUT, 0, GCS_UNKNOWN);
    gcs_send_phase(stream, GCS_PHASE_EXIT, 100, GCS_UNKNOWN);
    assert_int_equal(accuracy(GCS_EXIT_ELAPSED), GCS_ABSENT);
    gcs_send_phase(stream, GCS_PHASE_END, 130, GCS_UNKNOWN);
    assert_int_equal(figure(GCS_EXIT_ELAPSED), 30);
}

static const char *printed(void) {
    static char text[4096];
    FILE *out = fmemopen(text, sizeof text, "w");
    gcs_print_report(out, report(), (struct gcs_style){.unicode = true});
    fclose(out);
    return text;
}

TEST(the_sparkline_stays_beside_the_percentiles) {
    for (int64_t i = 1; i <= 200; i++)
        collect("minor", GCS_UNKNOWN, i * 100000, i * 200, GCS_UNKNOWN);
    assert_non_null(strstr(printed(), "max 40.0 \xc2\xb5s   \xe2\x96"));
}

TEST(a_share_says_that_it_leaves_out_a_long_init) {
    gcs_send_phase(stream, GCS_PHASE_INIT, 0, GCS_UNKNOWN);
    gcs_send_phase(stream, GCS_PHASE_MUT, 900, GCS_UNKNOWN);
    collect("minor", GCS_UNKNOWN, 950, 50, GCS_UNKNOWN);
    assert_non_null(strstr(printed(), "50.0% of elapsed after INIT\n"));
    gcs_send_phase(stream, GCS_PHASE_END, 100900, GCS_UNKNOWN);
    assert_non_null(strstr(printed(), "% of elapsed\n"));
}

TEST(lost_events_may_have_been_collections) {
    assert_non_null(strstr(printed(), "no collections"));
    gcs_send_amount(stream, GCS_EVENT_LOST, 1);
    assert_null(strstr(printed(), "no collections"));
}

TEST(a_counter_of_nanoseconds_is_shown_as_a_time) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COUNTER);
    event.name = GCS_TEXT("lazy_sweeping_ns");
    gcs_event_set(&event, GCS_AMOUNT, 4500000);
    gcs_send(stream, &event);
    assert_non_null(strstr(printed(), " 4.50 ms lazy sweeping\n"));
}

TEST(causes_that_become_one_name_are_added) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.cause = GCS_TEXT("\xfe");
    gcs_send(stream, &event);
    event.cause = GCS_TEXT("\xff");
    gcs_send(stream, &event);
    run_update_reports(run);
    json_t *process = json_of_process(run->processes[0]);
    json_t *causes = json_object_get(json_object_get(process, "collections"), "causes");
    assert_int_equal(json_integer_value(json_object_get(causes, "\xef\xbf\xbd")), 2);
    json_decref(process);
}

TEST(no_collection_is_zero_but_an_unobserved_process_has_no_figure) {
    assert_int_equal(figure(GCS_COLLECTIONS_COUNT), 0);
    assert_int_equal(figure(GCS_PAUSES_COUNT), 0);
    assert_int_equal(accuracy(GCS_PAUSES_MAX), GCS_ABSENT);
    gcs_send_unobserved(stream, "of a reason");
    assert_int_equal(accuracy(GCS_COLLECTIONS_COUNT), GCS_ABSENT);
    assert_int_equal(accuracy(GCS_GC_ELAPSED), GCS_ABSENT);
    gcs_send_unobserved(stream, "");
    assert_int_equal(figure(GCS_COLLECTIONS_COUNT), 0);
}

TEST(gc_time_is_the_union_of_the_threads_pauses) {
    enum { LENGTH = 20000, THREADS = 5 };
    static bool paused[LENGTH + 100];
    uint64_t seed = 3;
    int64_t sum = 0;
    // One thread's pauses all come before the next one's, which is as far out of order as can be.
    for (int64_t thread = 0; thread < THREADS; thread++)
        for (int64_t time = 0; (time += random_below(&seed, 300)) < LENGTH;) {
            int64_t elapsed = random_below(&seed, 100);
            collect("minor", thread, time, elapsed, GCS_UNKNOWN);
            for (sum += elapsed; elapsed > 0; elapsed--)
                paused[time++] = true;
        }
    int64_t covered = 0;
    for (size_t i = 0; i < GCS_COUNT_OF(paused); i++)
        covered += paused[i];
    assert_true(covered < sum);
    assert_int_equal(figure(GCS_GC_ELAPSED), covered);
    assert_int_equal(figure(GCS_PAUSES_TOTAL), sum);
    assert_int_equal(report()->thread_count, THREADS);
}

TEST(a_threads_total_replaces_only_its_own_share) {
    static const int64_t totals[][2] = {{1, 10}, {2, 100}, {1, 30}};
    for (size_t i = 0; i < GCS_COUNT_OF(totals); i++) {
        struct gcs_event event;
        gcs_event_init(&event, GCS_EVENT_FIGURE);
        event.subject = GCS_BYTES_ALLOCATED;
        event.flags = GCS_TOTAL;
        gcs_event_set(&event, GCS_THREAD, totals[i][0]);
        gcs_event_set(&event, GCS_AMOUNT, totals[i][1]);
        gcs_send(stream, &event);
    }
    assert_int_equal(figure(GCS_BYTES_ALLOCATED), 130);
    assert_int_equal(gcs_whole(&report()->threads[0].figures, GCS_BYTES_ALLOCATED), 30);
}

TEST(lost_events_make_bounds_of_the_totals_and_of_what_is_derived_from_them) {
    gcs_send_phase(stream, GCS_PHASE_MUT, 0, 0);
    collect("minor", GCS_UNKNOWN, 10, 20, 20);
    gcs_send_phase(stream, GCS_PHASE_END, 100, 100);
    gcs_send_mark(stream, GCS_EVENT_FINISHED);
    assert_true(report()->complete);
    gcs_send_amount(stream, GCS_EVENT_LOST, 3);
    assert_false(report()->complete);
    assert_int_equal(accuracy(GCS_COLLECTIONS_COUNT), GCS_LOWER_BOUND);
    assert_int_equal(accuracy(GCS_GC_CPU_SHARE), GCS_LOWER_BOUND);
    assert_int_equal(accuracy(GCS_MUT_CPU), GCS_UPPER_BOUND);
    assert_int_equal(accuracy(GCS_PAUSES_P50), GCS_ESTIMATE);
    assert_int_equal(accuracy(GCS_TOTAL_CPU), GCS_EXACT);
}

TEST(too_many_kinds_are_counted_under_one_name) {
    for (int i = 0; i < 100; i++) {
        char kind[16];
        snprintf(kind, sizeof kind, "kind %d", i);
        collect(kind, GCS_UNKNOWN, i, 1, 1);
    }
    const struct gcs_statistics *total = &report()->total;
    assert_int_equal(total->kind_count, GCS_KINDS_MAX + 1);
    assert_string_equal(total->kinds[GCS_KINDS_MAX].name, GCS_OVERFLOW_NAME);
    assert_int_equal(total->kinds[GCS_KINDS_MAX].totals.count, 100 - GCS_KINDS_MAX);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, open_process, free_process)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_phases_add_up_and_a_pause_is_gc_in_whichever_phase_it_falls),
        CASE(what_was_not_measured_is_absent),
        CASE(an_exit_of_which_only_the_start_was_seen_has_no_length),
        CASE(the_sparkline_stays_beside_the_percentiles),
        CASE(a_share_says_that_it_leaves_out_a_long_init),
        CASE(lost_events_may_have_been_collections),
        CASE(a_counter_of_nanoseconds_is_shown_as_a_time),
        CASE(causes_that_become_one_name_are_added),
        CASE(no_collection_is_zero_but_an_unobserved_process_has_no_figure),
        CASE(gc_time_is_the_union_of_the_threads_pauses),
        CASE(a_threads_total_replaces_only_its_own_share),
        CASE(lost_events_make_bounds_of_the_totals_and_of_what_is_derived_from_them),
        CASE(too_many_kinds_are_counted_under_one_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
