// Reading a run while it goes on. A snapshot is a gcs_report.
#include "core/layouts/familiar.h"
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

// What follows `name` and a dot at the start of `path`, or NULL.
static const char *path_below(const char *path, const char *name) {
    size_t length = strlen(name);
    return strncmp(path, name, length) == 0 && path[length] == '.' ? path + length + 1 : NULL;
}

static int64_t kind_figure(const struct gcs_statistics *statistics, const char *path) {
    for (size_t i = 0; i < statistics->kind_count; i++) {
        const struct gcs_kind_totals *kind = &statistics->kinds[i].totals;
        const struct gcs_count members[] = {
            {"count", kind->count},        {"pauses", kind->pauses},        {"cpu_ns", kind->cpu},
            {"elapsed_ns", kind->elapsed}, {"max_pause_ns", kind->longest}, {"bytes", kind->bytes}};
        const char *member = path_below(path, statistics->kinds[i].name);
        for (size_t j = 0; member && j < GCS_COUNT_OF(members); j++)
            if (strcmp(members[j].name, member) == 0)
                return members[j].count;
    }
    return GCS_UNKNOWN;
}

static int64_t cause_figure(const struct gcs_statistics *statistics, const char *name) {
    for (size_t i = 0; i < statistics->cause_count; i++)
        if (strcmp(statistics->causes[i].name, name) == 0)
            return statistics->causes[i].count;
    return GCS_UNKNOWN;
}

int64_t gcstats_figure(const struct gcstats_snapshot *snapshot, int thread, const char *path) {
    const struct gcs_statistics *statistics = statistics_of(snapshot, thread);
    if (!statistics || !path)
        return GCSTATS_UNKNOWN;
    enum gcs_field field = gcs_field_find(path);
    if (field < GCS_FIELD_COUNT)
        return gcs_field_is_real(field) ? GCSTATS_UNKNOWN : gcs_whole(&statistics->figures, field);
    const char *counter = path_below(path, "counters");
    const char *cause = path_below(path, "collections.causes");
    const char *kind = path_below(path, "collections.kinds");
    if (counter)
        return gcs_counter(statistics, counter);
    if (cause)
        return cause_figure(statistics, cause);
    return kind ? kind_figure(statistics, kind) : GCSTATS_UNKNOWN;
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
