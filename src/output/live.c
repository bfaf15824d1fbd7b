// A few lines that are redrawn on a terminal while gcstats watches, and wiped before the report.
#include <stdlib.h>

#include "core/clock.h"
#include "output/output.h"
#include "system/memory.h"

enum { HISTORY = 40, RATE_SAMPLES = 20, LINE_COUNT = 4 };

// The last HISTORY values, the oldest overwritten first.
struct history {
    int64_t values[HISTORY];
    size_t count;
};

struct rate_sample {
    int64_t time, paused, allocated, collections;
};

// It follows the newest process that has collected, which after a restart is the one still running.
struct live_view {
    size_t process;
    struct history heap, pauses;
    struct rate_sample samples[RATE_SAMPLES];
    size_t sample_count;
    bool drawn;
};

static void begin_view(struct output *output) {
    output->state = allocate(1, sizeof(struct live_view));
}

static void remember(struct history *history, int64_t value) {
    if (value >= 0)
        history->values[history->count++ % HISTORY] = value;
}

static void note_event(struct output *output, const struct run_process *process,
                       const struct gcs_event *event) {
    struct live_view *view = output->state;
    if ((event->type != GCS_EVENT_COLLECTION && event->type != GCS_EVENT_PAUSE) ||
        process->number < view->process)
        return;
    if (process->number > view->process)
        *view = (struct live_view){.process = process->number, .drawn = view->drawn};
    remember(&view->heap, gcs_event_get(event, gcs_event_has(event, GCS_HEAP_AFTER) ? GCS_HEAP_AFTER
                                                                                    : GCS_LIVE));
    remember(&view->pauses, gcs_event_is_pause(event) ? event->values[GCS_ELAPSED] : GCS_UNKNOWN);
}

static void draw_history(FILE *out, const char *label, const struct history *history,
                         enum gcs_unit unit, struct gcs_style style) {
    size_t first = history->count > HISTORY ? history->count - HISTORY : 0;
    int64_t highest = 1;
    for (size_t i = first; i < history->count; i++)
        highest = gcs_max(highest, history->values[i % HISTORY]);
    fprintf(out, "  %s%-7s%s", gcs_dim(style), label, gcs_plain(style));
    for (size_t i = first; i < history->count; i++)
        fputs(gcs_bar((double)history->values[i % HISTORY] / (double)highest, style), out);
    if (history->count > 0)
        fprintf(
            out, "%*s  last %s  top %s", (int)(HISTORY - (history->count - first)), "",
            gcs_format_unit((double)history->values[(history->count - 1) % HISTORY], unit, style)
                .text,
            gcs_format_unit((double)highest, unit, style).text);
    fputs("\033[K\n", out);
}

// Over the last few refreshes that brought anything new, by the process's own clock.
static void draw_rates(FILE *out, struct live_view *view, const struct gcs_figures *figures,
                       struct gcs_style style) {
    struct rate_sample now = {
        gcs_whole(figures, GCS_TOTAL_ELAPSED), gcs_whole(figures, GCS_GC_ELAPSED),
        gcs_whole(figures, GCS_BYTES_ALLOCATED), gcs_whole(figures, GCS_COLLECTIONS_COUNT)};
    size_t count = view->sample_count;
    if (count == 0 || now.time > view->samples[(count - 1) % RATE_SAMPLES].time)
        view->samples[view->sample_count++ % RATE_SAMPLES] = now;
    const struct rate_sample *then =
        &view->samples[view->sample_count > RATE_SAMPLES ? view->sample_count % RATE_SAMPLES : 0];
    double seconds = (double)gcs_excess(now.time, gcs_max(then->time, 0)) / 1e9;
    fprintf(out, "  %s%-7s%s", gcs_dim(style), "lately", gcs_plain(style));
    if (seconds > 0) {
        fprintf(out, "%s collections/s",
                gcs_format_fixed(
                    (double)gcs_excess(now.collections, gcs_max(then->collections, 0)) / seconds, 1)
                    .text);
        if (now.paused >= 0)
            fprintf(out, "   paused %s",
                    gcs_format_share((double)gcs_excess(now.paused, gcs_max(then->paused, 0)) /
                                     1e9 / seconds)
                        .text);
        if (now.allocated >= 0)
            fprintf(out, "   allocating %s",
                    gcs_format_unit((double)gcs_excess(now.allocated, gcs_max(then->allocated, 0)) /
                                        seconds,
                                    GCS_BYTES_PER_SECOND, style)
                        .text);
    }
    fputs("\033[K\n", out);
}

static void wipe_view(struct output *output) {
    struct live_view *view = output->state;
    if (view->drawn)
        fprintf(output->destination.file, "\r\033[%dA\033[J", LINE_COUNT);
    view->drawn = false;
}

static void draw_view(struct output *output, const struct run *run) {
    struct live_view *view = output->state;
    struct gcs_style style = output->text->style;
    FILE *out = output->destination.file;
    if (run->count == 0)
        return;
    const struct gcs_report *report =
        run->processes[(view->process ? view->process : run->count) - 1]->report;
    const struct gcs_figures *figures = &report->total.figures;
    // Wrapping is turned off meanwhile: on a narrow terminal it would spoil the count of lines.
    if (view->drawn)
        fprintf(out, "\r\033[%dA", LINE_COUNT);
    char runtime[32];
    fprintf(out, "\033[?7l%s%s%s   %s   %s collection%s   %sCtrl-C for the report%s\033[K\n",
            gcs_bold(style), gcs_printable(runtime, sizeof runtime, gcs_text_of(report->runtime)),
            gcs_plain(style), gcs_format_field(figures, GCS_TOTAL_ELAPSED, style).text,
            gcs_format_field(figures, GCS_COLLECTIONS_COUNT, style).text,
            gcs_whole(figures, GCS_COLLECTIONS_COUNT) == 1 ? "" : "s", gcs_dim(style),
            gcs_plain(style));
    draw_history(out, "heap", &view->heap, GCS_BYTES, style);
    draw_history(out, "pauses", &view->pauses, GCS_NANOSECONDS, style);
    draw_rates(out, view, figures, style);
    fputs("\033[?7h", out);
    view->drawn = true;
}

static void end_view(struct output *output) { free(output->state); }

const struct output_format live_format = {
    .refresh_interval = 500 * GCS_MILLISECOND,
    .begin = begin_view,
    .event = note_event,
    .refresh = draw_view,
    .make_way = wipe_view,
    .end = end_view,
};
