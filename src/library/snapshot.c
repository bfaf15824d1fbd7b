// Reading a run while it goes on. A snapshot is a gcs_report.
#include "core/layout.h"
#include "core/layouts/familiar.h"
#include "core/path.h"
#include "core/procfs.h"
#include "library/state.h"

// Needs the lock. NULL without memory.
static struct gcs_process *up_to_date(struct gcstats *stats) {
    for (struct gcs_recorder *each = stats->recorders; each; each = each->next)
        gcs_recorder_drain(each);
    return stats->process;
}

static struct gcs_report *report_now(struct gcstats *stats) {
    gcs_lock(stats);
    struct gcs_process *process = up_to_date(stats);
    struct gcs_report *report = NULL;
    if (process) {
        gcs_timeline_apply(&stats->timeline, process);
        struct gcs_clocks now = gcs_timeline_now(&stats->timeline);
        gcs_send_phase(&stats->own_report, GCS_PHASE_END, now.elapsed, now.cpu);
        gcs_send_figure(&stats->own_report, GCS_BYTES_MAX_RSS, gcs_proc_peak_rss(0), 0);
        report = gcs_report_new(process);
    }
    gcs_unlock();
    return report;
}

int64_t gcstats_collections(struct gcstats *stats) {
    if (!stats)
        return GCSTATS_UNKNOWN;
    gcs_lock(stats);
    const struct gcs_process *process = up_to_date(stats);
    int64_t count = process ? process->total.figures[GCS_COLLECTIONS_COUNT] : GCSTATS_UNKNOWN;
    gcs_unlock();
    return count;
}

int gcstats_print(struct gcstats *stats, FILE *out, const char *layout) {
    const struct gcs_layout *found = layout ? gcs_layout_find(layout) : gcs_layouts;
    if (!stats || !out || !found || !found->print_report)
        return GCSTATS_MISUSE;
    struct gcs_report *report = report_now(stats);
    if (!report)
        return GCSTATS_NO_MEMORY;
    found->print_report(out, report, (struct gcs_style){0});
    gcs_report_free(report);
    return fflush(out) == 0 && !ferror(out) ? GCSTATS_OK : GCSTATS_WRITE_FAILED;
}

struct gcstats_snapshot *gcstats_snapshot_take(struct gcstats *stats) {
    return stats ? (struct gcstats_snapshot *)report_now(stats) : NULL;
}

void gcstats_snapshot_free(struct gcstats_snapshot *snapshot) {
    gcs_report_free((struct gcs_report *)snapshot);
}

// NULL if there is no such thread.
static const struct gcs_statistics *statistics_of(const struct gcstats_snapshot *snapshot,
                                                  int thread) {
    const struct gcs_report *report = (const struct gcs_report *)snapshot;
    if (report && thread == GCSTATS_ALL_THREADS)
        return &report->total;
    for (size_t i = 0; report && i < report->thread_count; i++)
        if (report->threads[i].thread == thread)
            return &report->threads[i];
    return NULL;
}

int64_t gcstats_figure(const struct gcstats_snapshot *snapshot, int thread, const char *path) {
    const struct gcs_statistics *statistics = statistics_of(snapshot, thread);
    return statistics && path ? gcs_figure_at(statistics, path) : GCSTATS_UNKNOWN;
}

double gcstats_real_figure(const struct gcstats_snapshot *snapshot, int thread, const char *path) {
    const struct gcs_statistics *statistics = statistics_of(snapshot, thread);
    enum gcs_field field = statistics && path ? gcs_field_find(path) : GCS_FIELD_COUNT;
    return field < GCS_FIELD_COUNT ? gcs_real(&statistics->figures, field)
                                   : (double)gcstats_figure(snapshot, thread, path);
}

int64_t gcstats_percentile(const struct gcstats_snapshot *snapshot, int thread, double percent) {
    const struct gcs_statistics *statistics = statistics_of(snapshot, thread);
    if (!statistics || !(percent >= 0 && percent <= 100))
        return GCSTATS_UNKNOWN;
    return gcs_percentile(&statistics->pauses, gcs_round(percent * 10000));
}
