#include "analysis/utilisation.h"

#include "core/clock.h"

#define MS GCS_MILLISECOND

const struct window windows[WINDOW_COUNT] = {
    {"1ms", MS},         {"2ms", 2 * MS},   {"5ms", 5 * MS},     {"10ms", 10 * MS},
    {"20ms", 20 * MS},   {"50ms", 50 * MS}, {"100ms", 100 * MS}, {"200ms", 200 * MS},
    {"500ms", 500 * MS}, {"1s", 1000 * MS}, {"2s", 2000 * MS},   {"5s", 5000 * MS},
    {"10s", 10000 * MS},
};

enum {
    HISTORY_MAX = 1 << 19,
    LATECOMER_ROOM = 4096, // pauses kept beyond the longest window, for threads that report late
};

// Some worst window ends where a pause does: slide any other until it does, and it gets no better.
static void examine_window(struct worst_windows *worst, size_t which,
                           const struct gcs_coverage *coverage, size_t first) {
    const struct gcs_interval *pauses = coverage->recent;
    int64_t length = windows[which].length;
    size_t oldest = first;
    int64_t sum = 0;
    for (; oldest > 0 && pauses[oldest - 1].end > pauses[first].end - length; oldest--)
        sum += pauses[oldest - 1].end - pauses[oldest - 1].start;
    worst->reached_forgotten[which] |=
        coverage->horizon > 0 && pauses[first].end - length < coverage->horizon;
    for (size_t i = first; i < coverage->length; i++) {
        int64_t start = pauses[i].end - length;
        sum += pauses[i].end - pauses[i].start;
        for (; pauses[oldest].end <= start; oldest++)
            sum -= pauses[oldest].end - pauses[oldest].start;
        int64_t paused = sum - gcs_excess(start, pauses[oldest].start);
        if (paused > worst->paused[which]) {
            worst->paused[which] = paused;
            worst->end[which] = pauses[i].end;
        }
    }
}

static void examine_new_pauses(struct worst_windows *worst, const struct pause_history *history) {
    const struct gcs_coverage *coverage = &history->coverage;
    size_t first = coverage->length;
    while (first > 0 && coverage->recent[first - 1].end >= history->examined_until)
        first--;
    for (size_t which = 0; first < coverage->length && which < WINDOW_COUNT; which++)
        examine_window(worst, which, coverage, first);
}

static void make_history_room(struct pause_history *history) {
    struct gcs_coverage *coverage = &history->coverage;
    examine_new_pauses(&history->worst, history);
    history->examined_until = coverage->recent[coverage->length - 1].end;
    int64_t needed_from = coverage->recent[coverage->length - LATECOMER_ROOM].start -
                          windows[WINDOW_COUNT - 1].length;
    size_t stale = 0;
    while (coverage->recent[stale].end < needed_from)
        stale++;
    // For less, growing is cheaper than coming back here so soon.
    if (stale >= coverage->length / 4)
        gcs_coverage_forget(coverage, stale);
}

void pause_history_add(struct pause_history *history, const struct gcs_event *pause) {
    int64_t start = gcs_event_get(pause, GCS_TIME);
    if (start < 0) {
        history->has_untimed_pause = true;
        return;
    }
    struct gcs_coverage *coverage = &history->coverage;
    coverage->limit = HISTORY_MAX;
    if (coverage->length == coverage->capacity && coverage->length > LATECOMER_ROOM)
        make_history_room(history);
    // Where a log's rounded times make a pause overlap the one before, it really followed it.
    if (!gcs_event_has(pause, GCS_THREAD)) {
        if (start < history->last_end && start >= history->last_start)
            start = history->last_end;
        history->last_start = pause->values[GCS_TIME];
        history->last_end = gcs_add(start, pause->values[GCS_ELAPSED]);
    }
    history->examined_until = gcs_min(history->examined_until, start);
    gcs_coverage_add(coverage,
                     (struct gcs_interval){start, gcs_add(start, pause->values[GCS_ELAPSED])});
}

void pause_history_free(struct pause_history *history) { gcs_coverage_free(&history->coverage); }

void utilisation_of(struct utilisation curve[WINDOW_COUNT], const struct pause_history *history,
                    const struct gcs_report *report) {
    const struct gcs_figures *figures = &report->total.figures;
    struct worst_windows worst = history->worst;
    examine_new_pauses(&worst, history);
    // Pauses that are known only as a total cannot be placed.
    bool is_known = !history->has_untimed_pause &&
                    gcs_whole(figures, GCS_PAUSES_COUNT) == report->total.pauses.moments.count;
    for (size_t i = 0; i < WINDOW_COUNT; i++) {
        int64_t length = windows[i].length;
        curve[i] = (struct utilisation){GCS_ABSENT, 0, 0};
        if (!is_known || gcs_whole(figures, GCS_TOTAL_ELAPSED) < length)
            continue;
        bool missed = worst.reached_forgotten[i] || history->coverage.missed;
        curve[i] = (struct utilisation){
            gcs_accuracy_combine(gcs_accuracy_invert(figures->accuracy[GCS_PAUSES_TOTAL]),
                                 missed ? GCS_UPPER_BOUND : GCS_EXACT),
            (double)(length - worst.paused[i]) / (double)length,
            gcs_excess(worst.end[i] - length, gcs_max(report->origin, 0))};
    }
}
