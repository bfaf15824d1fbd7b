// libgcstats through its public header, with a scripted clock.
#include <string.h>

#include "support/scripted.h"

#define MS GCS_MILLISECOND

TEST(the_known_answer_comes_out_to_the_digit) {
    struct script script;
    script_open(&script);
    spend(&script, 260 * MS, 260 * MS);
    gcstats_enter(script.stats, GCSTATS_MUT);
    gcstats_allocated_buffer(script.recorder, 2715625408, GCSTATS_UNKNOWN);
    spend(&script, 9038510000, 8996 * MS);
    gcstats_begin(script.recorder, script.minor, NULL, 0, 73728640);
    spend(&script, 1157160000, 1120 * MS);
    gcstats_end(script.recorder, 3728640);
    collect_for(&script, script.major, 606 * MS, 596 * MS);
    gcstats_peak(script.recorder, GCSTATS_SLOP, 66748764);
    gcstats_peak(script.recorder, GCSTATS_MEMORY, 85884928);

    char *text = printed(&script, "racket");
    assert_string_equal(text, "  2,715,625,408 bytes allocated in the heap\n"
                              "     70,000,000 bytes collected by GC\n"
                              "     73,728,640 bytes max heap size\n"
                              "     66,748,764 bytes max slop\n"
                              "     85,884,928 bytes peak total memory use\n"
                              "\n"
                              "Generation 0:       1 collections,    1,120ms, 1,157.16ms elapsed\n"
                              "Generation 1:       1 collections,      596ms,      606ms elapsed\n"
                              "\n"
                              "INIT  time       260 ms\n"
                              "MUT   time     8,996 ms (  9,038.51 ms elapsed)\n"
                              "GC    time     1,716 ms (  1,763.16 ms elapsed)\n"
                              "TOTAL time    10,972 ms ( 11,061.67 ms elapsed)\n"
                              "\n"
                              "Max pause time:   1,157.16 ms\n"
                              "%GC time             16.02 %   ( 16.32 % elapsed)\n"
                              "\n"
                              "Alloc rate     301,870,321 bytes per MUT second\n");
    free(text);
    gcstats_close(script.stats);
}

TEST(pauses_are_taken_out_of_the_phase_that_they_fall_in) {
    struct script script;
    script_open(&script);
    spend(&script, 100, 90);
    collect_for(&script, script.minor, 10, 9);
    assert_int_equal(gcstats_enter(script.stats, GCSTATS_MUT), GCSTATS_OK);
    spend(&script, 2000, 1900);
    collect_for(&script, script.minor, 20, 19);
    assert_int_equal(gcstats_enter(script.stats, GCSTATS_EXIT), GCSTATS_OK);
    spend(&script, 300, 290);
    collect_for(&script, script.major, 40, 39);
    assert_int_equal(gcstats_enter(script.stats, GCSTATS_MUT), GCSTATS_MISUSE);
    assert_int_equal(gcstats_enter(script.stats, GCSTATS_EXIT), GCSTATS_MISUSE);

    assert_figure(&script, "time.init.elapsed_ns", 100);
    assert_figure(&script, "time.init.cpu_ns", 90);
    assert_figure(&script, "time.mut.elapsed_ns", 2000);
    assert_figure(&script, "time.mut.cpu_ns", 1900);
    assert_figure(&script, "time.gc.elapsed_ns", 70);
    assert_figure(&script, "time.gc.cpu_ns", 67);
    assert_figure(&script, "time.exit.elapsed_ns", 300);
    assert_figure(&script, "time.exit.cpu_ns", 290);
    assert_figure(&script, "time.total.elapsed_ns", 2470);
    gcstats_close(script.stats);
}

TEST(a_collection_gives_its_sizes_cause_and_flags) {
    struct script script;
    script_open(&script);
    int compact = gcstats_kind(script.stats, "mark-compact", GCSTATS_MAJOR | GCSTATS_COMPACTING);
    gcstats_begin(script.recorder, script.minor, "nursery full", 0, 1000);
    gcstats_moved(script.recorder, 100, 60);
    gcstats_moved(script.recorder, 11, GCSTATS_UNKNOWN);
    gcstats_end(script.recorder, 900);
    gcstats_begin(script.recorder, compact, "asked", GCSTATS_FORCED, 950);
    gcstats_end(script.recorder, 400);

    assert_figure(&script, "bytes.collected", 650);
    assert_figure(&script, "bytes.copied", 111);
    assert_figure(&script, "bytes.promoted", 60);
    assert_figure(&script, "bytes.max_heap", 1000);
    assert_figure(&script, "bytes.max_live", 400);
    assert_figure(&script, "collections.forced", 1);
    assert_figure(&script, "collections.compactions", 1);
    assert_figure(&script, "collections.causes.nursery full", 1);
    assert_figure(&script, "collections.kinds.minor.bytes", 111);
    assert_figure(&script, "collections.kinds.copying.count", 0);
    assert_figure(&script, "collections.major", 1);
    assert_int_equal(gcstats_collections(script.stats), 2);
    gcstats_close(script.stats);
}

TEST(what_was_not_recorded_is_unknown_and_a_recorded_zero_is_zero) {
    struct script script;
    script_open(&script);
    gcstats_counter(script.stats, "cards_marked");
    gcstats_peak(script.recorder, GCSTATS_SLOP, 0);
    gcstats_peak(script.recorder, GCSTATS_STACK, GCSTATS_UNKNOWN);
    script.clocks[GCSTATS_THREAD_CPU] = GCSTATS_UNKNOWN;
    collect_for(&script, script.minor, 10, 0);

    assert_figure(&script, "counters.cards_marked", 0);
    assert_figure(&script, "bytes.max_slop", 0);
    const char *unknown[] = {"bytes.max_stack", "bytes.allocated",      "bytes.copied",
                             "bytes.max_live",  "time.gc.cpu_ns",       "time.init.cpu_ns",
                             "counters.other",  "collections.kinds.no", "nonsense"};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++)
        assert_figure(&script, unknown[i], GCSTATS_UNKNOWN);
    assert_int_equal(thread_figure(&script, 1, "collections.count"), GCSTATS_UNKNOWN);
    gcstats_close(script.stats);
}

TEST(one_collection_can_make_several_pauses_with_others_in_between) {
    struct script script;
    script_open(&script);
    gcstats_begin(script.recorder, script.major, NULL, 0, 1000);
    spend(&script, 5, 4);
    assert_int_equal(gcstats_resume(script.recorder), GCSTATS_OK);
    assert_int_equal(gcstats_concurrent_begin(script.recorder, "mark"), GCSTATS_OK);
    spend(&script, 1000, 700);
    assert_int_equal(gcstats_concurrent_end(script.recorder), GCSTATS_OK);
    collect_for(&script, script.minor, 20, 20);
    assert_int_equal(gcstats_pause(script.recorder), GCSTATS_OK);
    spend(&script, 7, 6);
    gcstats_resume(script.recorder);
    spend(&script, 1000, 1000);
    assert_figure(&script, "collections.count", 1);
    assert_int_equal(gcstats_end(script.recorder, 300), GCSTATS_OK);

    assert_figure(&script, "collections.count", 2);
    assert_figure(&script, "pauses.count", 3);
    assert_figure(&script, "time.gc.elapsed_ns", 32);
    assert_figure(&script, "collections.kinds.copying.pauses", 2);
    assert_figure(&script, "collections.kinds.copying.cpu_ns", 10);
    assert_figure(&script, "collections.kinds.copying.max_pause_ns", 7);
    assert_figure(&script, "concurrent.elapsed_ns", 1000);
    assert_figure(&script, "concurrent.cpu_ns", 700);
    assert_figure(&script, "bytes.collected", 700);
    assert_figure(&script, "counters.libgcstats_misuses", GCSTATS_UNKNOWN);
    gcstats_close(script.stats);
}

TEST(only_a_parallel_kind_is_charged_the_cpu_time_of_other_threads) {
    struct script script;
    script_open(&script);
    const int kinds[] = {script.minor, gcstats_kind(script.stats, "parallel", GCSTATS_PARALLEL)};
    for (size_t i = 0; i < 2; i++) {
        gcstats_begin(script.recorder, kinds[i], NULL, 0, GCSTATS_UNKNOWN);
        spend(&script, 10, 10);
        script.clocks[GCSTATS_PROCESS_CPU] += 30;
        gcstats_end(script.recorder, GCSTATS_UNKNOWN);
    }
    assert_figure(&script, "collections.kinds.minor.cpu_ns", 10);
    assert_figure(&script, "collections.kinds.parallel.cpu_ns", 40);
    gcstats_close(script.stats);
}

TEST(totals_pass_32_bits_and_stop_at_63) {
    const int64_t big = INT64_C(3) << 30;
    struct script script;
    script_open(&script);
    int counter = gcstats_counter(script.stats, "bytes_scanned");
    for (int i = 0; i < 5; i++) {
        gcstats_allocated_buffer(script.recorder, 32 * (uint64_t)big, big);
        gcstats_count(script.recorder, counter, big);
        gcstats_begin(script.recorder, script.major, NULL, 0, 3 * big);
        gcstats_moved(script.recorder, big, big);
        spend(&script, big, big);
        gcstats_end(script.recorder, 2 * big);
    }
    assert_figure(&script, "bytes.allocated", 160 * big);
    assert_figure(&script, "bytes.max_live", 2 * big);
    const char *paths[] = {
        "counters.chunks_allocated", "counters.bytes_scanned", "bytes.copied",
        "bytes.collected",           "time.gc.cpu_ns",         "pauses.total_ns"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        assert_figure(&script, paths[i], 5 * big);
    char *text = printed(&script, "idris");
    assert_non_null(strstr(text, "  32 average chunk size\n"));
    free(text);

    for (int i = 0; i < 3; i++)
        gcstats_count(script.recorder, counter, INT64_MAX);
    assert_figure(&script, "counters.bytes_scanned", INT64_MAX);
    gcstats_close(script.stats);
}

TEST(calls_out_of_order_are_counted_and_change_no_figure) {
    struct script script;
    script_open(&script);
    struct gcstats_recorder *recorder = script.recorder;
    assert_int_equal(gcstats_end(recorder, 999), GCSTATS_MISUSE);
    assert_int_equal(gcstats_moved(recorder, 999, 999), GCSTATS_MISUSE);
    assert_int_equal(gcstats_resume(recorder), GCSTATS_MISUSE);
    assert_int_equal(gcstats_pause(recorder), GCSTATS_MISUSE);
    assert_int_equal(gcstats_concurrent_end(recorder), GCSTATS_MISUSE);
    assert_int_equal(gcstats_count(recorder, 0, 999), GCSTATS_MISUSE);
    assert_int_equal(gcstats_peak(recorder, (enum gcstats_peak)5, 999), GCSTATS_MISUSE);

    // The end of this one never comes, so the time until the next is not a pause.
    gcstats_begin(recorder, script.major, NULL, 0, 999);
    spend(&script, 5000, 5000);
    assert_int_equal(gcstats_begin(recorder, script.minor, NULL, 0, 50), GCSTATS_MISUSE);
    assert_int_equal(gcstats_pause(recorder), GCSTATS_MISUSE);
    spend(&script, 10, 10);
    assert_int_equal(gcstats_end(recorder, 20), GCSTATS_OK);
    gcstats_begin(recorder, script.major, NULL, 0, 999);
    spend(&script, 5000, 5000);
    gcstats_recorder_close(recorder);
    gcstats_enter(script.stats, GCSTATS_MUT);

    assert_figure(&script, "counters.libgcstats_misuses", 10);
    assert_figure(&script, "collections.count", 1);
    assert_figure(&script, "time.gc.elapsed_ns", 10);
    assert_figure(&script, "time.init.elapsed_ns", 10000);
    assert_figure(&script, "bytes.max_heap", 50);
    assert_figure(&script, "bytes.copied", GCSTATS_UNKNOWN);
    char *text = printed(&script, NULL);
    assert_non_null(strstr(text, "10 libgcstats misuses\n"));
    assert_non_null(strstr(text, "begun and never ended"));
    free(text);
    gcstats_close(script.stats);
}

TEST(names_past_the_limits_are_refused_and_their_collections_still_count) {
    struct script script;
    script_open(&script);
    char name[GCSTATS_NAME_MAX + 2] = "";
    for (int i = 0; i < 70; i++) {
        snprintf(name, sizeof name, "name_%d", i);
        assert_int_equal(gcstats_kind(script.stats, name, 0),
                         i + 2 < GCSTATS_KINDS_MAX ? i + 2 : GCSTATS_TOO_MANY);
        assert_int_equal(gcstats_counter(script.stats, name),
                         i < GCSTATS_COUNTERS_MAX ? i : GCSTATS_TOO_MANY);
    }
    assert_int_equal(gcstats_kind(script.stats, "minor", 0), script.minor);
    assert_int_equal(gcstats_kind(script.stats, "minor", GCSTATS_MAJOR), GCSTATS_MISUSE);
    assert_int_equal(gcstats_kind(script.stats, "", 0), GCSTATS_MISUSE);
    memset(name, 'x', GCSTATS_NAME_MAX + 1);
    assert_int_equal(gcstats_counter(script.stats, name), GCSTATS_MISUSE);
    assert_null(gcstats_open(name, NULL));

    assert_int_equal(gcstats_begin(script.recorder, GCSTATS_TOO_MANY, name, 0, 9), GCSTATS_MISUSE);
    gcstats_end(script.recorder, 1);
    gcstats_allocated(script.recorder, 8);
    gcstats_count(script.recorder, GCSTATS_COUNTERS_MAX - 1, 4);
    assert_figure(&script, "collections.kinds.(other).count", 1);
    assert_figure(&script, "counters.name_59", 4);
    assert_figure(&script, "counters.chunks_allocated", 1);
    assert_figure(&script, "counters.libgcstats_misuses", 1);
    gcstats_close(script.stats);
}

TEST(null_handles_record_nothing) {
    assert_null(gcstats_open(NULL, NULL));
    assert_null(gcstats_recorder_open(NULL));
    assert_null(gcstats_snapshot_take(NULL));
    gcstats_allocated(NULL, 8);
    const int statuses[] = {gcstats_kind(NULL, "minor", 0),
                            gcstats_counter(NULL, "cards"),
                            gcstats_enter(NULL, GCSTATS_MUT),
                            gcstats_recorder_thread(NULL),
                            gcstats_begin(NULL, 0, NULL, 0, 0),
                            gcstats_moved(NULL, 0, 0),
                            gcstats_resume(NULL),
                            gcstats_pause(NULL),
                            gcstats_end(NULL, 0),
                            gcstats_concurrent_begin(NULL, NULL),
                            gcstats_concurrent_end(NULL),
                            gcstats_peak(NULL, GCSTATS_LIVE, 0),
                            gcstats_count(NULL, 0, 0),
                            gcstats_print(NULL, stdout, NULL)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        assert_int_equal(statuses[i], GCSTATS_MISUSE);
    assert_int_equal(gcstats_collections(NULL), GCSTATS_UNKNOWN);
    assert_int_equal(gcstats_figure(NULL, GCSTATS_ALL_THREADS, "pauses.count"), GCSTATS_UNKNOWN);
    gcstats_snapshot_free(NULL);
    gcstats_recorder_close(NULL);
    gcstats_close(NULL);
}

TEST(printing_says_what_went_wrong) {
    struct script script;
    script_open(&script);
    FILE *full = fopen("/dev/full", "w");
    assert_int_equal(gcstats_print(script.stats, full, "no-such-layout"), GCSTATS_MISUSE);
    assert_int_equal(gcstats_print(script.stats, full, "mlton"), GCSTATS_WRITE_FAILED);
    fclose(full);
    gcstats_close(script.stats);
}

TEST(a_snapshot_stays_as_it_was_and_outlives_the_run) {
    struct script script;
    script_open(&script);
    gcstats_allocated(script.recorder, 24);
    spend(&script, 30, 30);
    collect_for(&script, script.minor, 10, 10);
    struct gcstats_snapshot *snapshot = gcstats_snapshot_take(script.stats);
    gcstats_allocated(script.recorder, 24);
    assert_figure(&script, "bytes.allocated", 48);
    gcstats_close(script.stats);

    assert_int_equal(gcstats_figure(snapshot, 0, "bytes.allocated"), 24);
    assert_true(gcstats_real_figure(snapshot, GCSTATS_ALL_THREADS, "rates.gc_cpu_share") == 0.25);
    assert_true(gcstats_real_figure(snapshot, 0, "counters.chunks_allocated") == 1);
    gcstats_snapshot_free(snapshot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_known_answer_comes_out_to_the_digit),
        cmocka_unit_test(pauses_are_taken_out_of_the_phase_that_they_fall_in),
        cmocka_unit_test(a_collection_gives_its_sizes_cause_and_flags),
        cmocka_unit_test(what_was_not_recorded_is_unknown_and_a_recorded_zero_is_zero),
        cmocka_unit_test(one_collection_can_make_several_pauses_with_others_in_between),
        cmocka_unit_test(only_a_parallel_kind_is_charged_the_cpu_time_of_other_threads),
        cmocka_unit_test(totals_pass_32_bits_and_stop_at_63),
        cmocka_unit_test(calls_out_of_order_are_counted_and_change_no_figure),
        cmocka_unit_test(names_past_the_limits_are_refused_and_their_collections_still_count),
        cmocka_unit_test(null_handles_record_nothing),
        cmocka_unit_test(printing_says_what_went_wrong),
        cmocka_unit_test(a_snapshot_stays_as_it_was_and_outlives_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
