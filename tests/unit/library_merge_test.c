// Properties of libgcstats over several recorders, each against a plain reckoning of the same
// events.
#include <string.h>

#include "core/field.h"
#include "support/scripted.h"

enum { ROUNDS = 25, RECORDERS_MAX = 6 };

// From 1 ns to about a minute, evenly over the orders of magnitude.
static int64_t random_length(uint64_t *seed) {
    return 1 + random_below(seed, INT64_C(1) << random_below(seed, 36));
}

static void record_something(struct script *script, struct gcstats_recorder *recorder,
                             uint64_t *seed) {
    static const char *const causes[] = {"full", "asked", NULL};
    gcstats_allocated(recorder, (uint64_t)random_length(seed));
    gcstats_count(recorder, gcstats_counter(script->stats, "cards_marked"), random_length(seed));
    int64_t peak = random_below(seed, GCSTATS_MEMORY + 1);
    gcstats_peak(recorder, (enum gcstats_peak)peak, random_length(seed));
    gcstats_concurrent_begin(recorder, "mark");
    spend(script, random_length(seed), 1000);
    gcstats_concurrent_end(recorder);

    int64_t choice = random_below(seed, 12);
    gcstats_begin(recorder, choice % 2 ? script->minor : script->major, causes[choice % 3],
                  choice < 3 ? GCSTATS_FORCED : 0, random_length(seed));
    for (int64_t pauses = random_below(seed, 3); pauses > 0; pauses--) {
        spend(script, random_length(seed), 70);
        gcstats_resume(recorder);
        spend(script, 500, 500);
        gcstats_pause(recorder);
    }
    spend(script, random_length(seed), 300);
    gcstats_moved(recorder, random_length(seed), 16);
    gcstats_end(recorder, random_length(seed));
}

// The same events for each `events` seed, shared out, read and retired as `split` decides.
static struct gcstats_snapshot *play(uint64_t events, uint64_t split, int64_t recorder_count) {
    struct script script;
    script_open(&script);
    struct gcstats_recorder *recorders[RECORDERS_MAX] = {script.recorder};
    for (int i = 0; i < 200; i++) {
        if (i == 20 || i == 180)
            gcstats_enter(script.stats, i == 20 ? GCSTATS_MUT : GCSTATS_EXIT);
        struct gcstats_recorder **recorder = &recorders[random_below(&split, recorder_count)];
        if (!*recorder)
            *recorder = gcstats_recorder_open(script.stats);
        record_something(&script, *recorder, &events);
        int64_t interruption = recorder_count > 1 ? random_below(&split, 30) : -1;
        if (interruption == 0)
            assert_figure(&script, "collections.count", i + 1);
        if (interruption == 1) {
            gcstats_recorder_close(*recorder);
            *recorder = NULL;
        }
    }
    struct gcstats_snapshot *snapshot = gcstats_snapshot_take(script.stats);
    gcstats_close(script.stats);
    return snapshot;
}

static void assert_same(const struct gcstats_snapshot *a, const struct gcstats_snapshot *b,
                        const char *path, double slack) {
    double difference = gcstats_real_figure(a, GCSTATS_ALL_THREADS, path) -
                        gcstats_real_figure(b, GCSTATS_ALL_THREADS, path);
    if (difference > slack || difference < -slack)
        print_error("%s differs by %g\n", path, difference);
    assert_true(difference <= slack && difference >= -slack);
}

TEST(any_split_over_recorders_gives_the_same_totals) {
    static const char *const named[] = {"counters.cards_marked",
                                        "counters.chunks_allocated",
                                        "collections.causes.full",
                                        "collections.kinds.minor.count",
                                        "collections.kinds.minor.pauses",
                                        "collections.kinds.copying.bytes",
                                        "collections.kinds.copying.elapsed_ns",
                                        "collections.kinds.copying.max_pause_ns"};
    for (uint64_t round = 0; round < ROUNDS; round++) {
        struct gcstats_snapshot *whole = play(round, 0, 1);
        struct gcstats_snapshot *split = play(round, ~round, 2 + (int64_t)round % 5);
        // Squares are summed as reals, in another order.
        for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
            if (field != GCS_BYTES_MAX_RSS)
                assert_same(whole, split, gcs_fields[field].path, field == GCS_PAUSES_STDDEV);
        for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
            assert_true(gcstats_figure(whole, GCSTATS_ALL_THREADS, named[i]) > 0);
            assert_same(whole, split, named[i], 0);
        }
        int64_t allocated = 0;
        for (int thread = 0; thread < 200; thread++)
            allocated += gcs_max(gcstats_figure(split, thread, "bytes.allocated"), 0);
        assert_int_equal(allocated, gcstats_figure(whole, 0, "bytes.allocated"));
        gcstats_snapshot_free(whole);
        gcstats_snapshot_free(split);
    }
}

TEST(gc_time_is_the_union_of_the_pauses_in_each_phase) {
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        struct script script;
        script_open(&script);
        // The library keeps only the low bits of some times, so pass the point where they wrap.
        int64_t lead = (INT64_C(1) << 46) - script.clocks[GCSTATS_ELAPSED] - 3 * GCS_SECOND;
        spend(&script, lead, 0);
        struct gcstats_recorder *recorders[3] = {script.recorder,
                                                 gcstats_recorder_open(script.stats),
                                                 gcstats_recorder_open(script.stats)};
        bool paused[3] = {false};
        int64_t running[3] = {lead};
        int64_t in_any_pause = 0;
        int64_t in_each_pause = 0;
        for (int step = 0; step < 300 || paused[0] || paused[1] || paused[2]; step++) {
            int phase = step < 300 ? step / 100 : 2;
            if (step == 100 || step == 200)
                gcstats_enter(script.stats, (enum gcstats_phase)phase);
            int64_t which = random_below(&seed, 3);
            if (paused[which])
                gcstats_end(recorders[which], GCSTATS_UNKNOWN);
            else
                gcstats_begin(recorders[which], script.minor, NULL, 0, GCSTATS_UNKNOWN);
            paused[which] = !paused[which];
            int64_t length = random_length(&seed);
            spend(&script, length, 0);
            int count = paused[0] + paused[1] + paused[2];
            in_each_pause += count * length;
            *(count > 0 ? &in_any_pause : &running[phase]) += length;
        }
        assert_figure(&script, "pauses.total_ns", in_each_pause);
        assert_figure(&script, "time.gc.elapsed_ns", in_any_pause);
        assert_figure(&script, "time.init.elapsed_ns", running[0]);
        assert_figure(&script, "time.mut.elapsed_ns", running[1]);
        assert_figure(&script, "time.exit.elapsed_ns", running[2]);
        gcstats_close(script.stats);
    }
}

static int rising(const void *left, const void *right) {
    const int64_t *a = left;
    const int64_t *b = right;
    return (*a > *b) - (*a < *b);
}

static void assert_percentiles(const struct gcstats_snapshot *snapshot, const int64_t *sorted,
                               int64_t count) {
    static const int64_t in_hundredths[] = {0, 1, 2500, 5000, 7510, 9000, 9900, 9990, 9999, 10000};
    for (size_t i = 0; i < sizeof in_hundredths / sizeof *in_hundredths; i++) {
        int64_t got =
            gcstats_percentile(snapshot, GCSTATS_ALL_THREADS, (double)in_hundredths[i] / 100);
        int64_t rank = gcs_max((count * in_hundredths[i] + 9999) / 10000, 1);
        int64_t wanted = count > 0 ? sorted[rank - 1] : GCSTATS_UNKNOWN;
        assert_true(llabs(got - wanted) <= (rank == 1 || rank == count ? 0 : wanted / 1000));
    }
    assert_int_equal(gcstats_percentile(snapshot, GCSTATS_ALL_THREADS, 100.5), GCSTATS_UNKNOWN);
}

TEST(percentiles_agree_with_a_sorted_array) {
    static const size_t counts[] = {0, 1, 2, 3, 10, 101, 1000, 20000};
    static int64_t pauses[20000];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        struct script script;
        script_open(&script);
        struct gcstats_recorder *recorders[] = {script.recorder,
                                                gcstats_recorder_open(script.stats)};
        for (size_t j = 0; j < counts[i]; j++) {
            script.recorder = recorders[j % 2];
            pauses[j] = random_length(&seed);
            collect_for(&script, script.minor, pauses[j], 0);
        }
        qsort(pauses, counts[i], sizeof *pauses, rising);
        struct gcstats_snapshot *snapshot = gcstats_snapshot_take(script.stats);
        assert_percentiles(snapshot, pauses, (int64_t)counts[i]);
        gcstats_snapshot_free(snapshot);
        gcstats_close(script.stats);
    }
}

TEST(threads_past_those_listed_still_count_in_the_total) {
    struct script script;
    script_open(&script);
    for (int i = 0; i < 1100; i++) {
        gcstats_allocated(script.recorder, 8);
        collect_for(&script, script.minor, 10, 10);
        gcstats_recorder_close(script.recorder);
        script.recorder = gcstats_recorder_open(script.stats);
    }
    assert_int_equal(gcstats_recorder_thread(script.recorder), 1100);
    assert_figure(&script, "bytes.allocated", 8800);
    assert_figure(&script, "time.gc.elapsed_ns", 11000);
    assert_int_equal(thread_figure(&script, 1023, "collections.count"), 1);
    gcstats_close(script.stats);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_over_recorders_gives_the_same_totals),
        cmocka_unit_test(gc_time_is_the_union_of_the_pauses_in_each_phase),
        cmocka_unit_test(percentiles_agree_with_a_sorted_array),
        cmocka_unit_test(threads_past_those_listed_still_count_in_the_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
