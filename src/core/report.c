#include "core/report.h"

#include <stdlib.h>

#include "core/reckoning.h"

// Each builder below carries on without memory, and leaves `*whole` false.
static void *report_array(size_t length, size_t size, bool *whole) {
    void *array = length > 0 ? calloc(length, size) : NULL;
    *whole &= array || length == 0;
    return array;
}

static char *report_text(struct gcs_text text, bool *whole) {
    char *copy = text.bytes ? gcs_utf8_copy(text) : NULL;
    *whole &= copy || !text.bytes;
    return copy;
}

static size_t copy_counts(struct gcs_count **out, const struct gcs_name *names,
                          const int64_t *counts, size_t length, bool *whole) {
    *out = report_array(length, sizeof **out, whole);
    if (!*out)
        return 0;
    for (size_t i = 0; i < length; i++)
        (*out)[i] = (struct gcs_count){report_text(gcs_name_text(&names[i]), whole), counts[i]};
    return length;
}

static int commonest_first(const void *left, const void *right) {
    const struct gcs_count *a = left;
    const struct gcs_count *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

static void copy_tables(struct gcs_statistics *out, const struct gcs_summary *summary,
                        bool *whole) {
    *whole &= gcs_distribution_of(&out->pauses, &summary->pauses);
    out->kinds = report_array(summary->kind_count, sizeof *out->kinds, whole);
    for (size_t i = 0; out->kinds && i < summary->kind_count; i++)
        out->kinds[out->kind_count++] = (struct gcs_kind){
            report_text(gcs_name_text(&summary->kind_names[i]), whole), summary->kinds[i]};
    out->cause_count = copy_counts(&out->causes, summary->cause_names, summary->causes,
                                   summary->cause_count, whole);
    out->counter_count = copy_counts(&out->counters, summary->counter_names, summary->counters,
                                     summary->counter_count, whole);
    if (*whole && out->cause_count > 1)
        qsort(out->causes, out->cause_count, sizeof *out->causes, commonest_first);
}

static void copy_arguments(struct gcs_report *report, const struct gcs_process *process,
                           bool *whole) {
    size_t length = process->arguments_length;
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += process->arguments[i] == '\0' || i == length - 1;
    report->argv = report_array(count, sizeof *report->argv, whole);
    for (size_t at = 0; report->argv && at < length;) {
        struct gcs_text argument = {process->arguments + at,
                                    strnlen(process->arguments + at, length - at)};
        report->argv[report->argc++] = report_text(argument, whole);
        at += argument.length + 1;
    }
}

static void copy_identity(struct gcs_report *report, const struct gcs_process *process,
                          bool *whole) {
    report->runtime = report_text(gcs_text_of(process->details[GCS_DETAIL_RUNTIME]), whole);
    report->version = report_text(gcs_text_of(process->details[GCS_DETAIL_VERSION]), whole);
    report->collector = report_text(gcs_text_of(process->details[GCS_DETAIL_COLLECTOR]), whole);
    report->file = report_text(gcs_text_of(process->details[GCS_DETAIL_FILE]), whole);
    report->unobserved = report_text(gcs_text_of(process->details[GCS_DETAIL_UNOBSERVED]), whole);
    copy_arguments(report, process, whole);
    report->notes = report_array(process->note_count, sizeof *report->notes, whole);
    for (size_t i = 0; report->notes && i < process->note_count; i++)
        report->notes[report->note_count++] = report_text(gcs_text_of(process->notes[i]), whole);
    report->pid = process->pid;
    report->exit_code = process->exit_code;
    report->signal = process->signal;
    report->origin = gcs_process_origin(process);
    report->unix_origin = gcs_process_unix_time(process, report->origin);
    report->finished = process->finished && !report->unobserved;
    report->lost_events = process->lost_events;
    report->complete = report->finished && process->lost_events == 0;
}

static int by_thread_id(const void *left, const void *right) {
    const struct gcs_statistics *a = left;
    const struct gcs_statistics *b = right;
    return (a->thread > b->thread) - (a->thread < b->thread);
}

static void copy_threads(struct gcs_report *report, const struct gcs_process *process,
                         bool *whole) {
    report->threads = report_array(process->thread_count, sizeof *report->threads, whole);
    if (!report->threads)
        return;
    for (size_t i = 0; i < process->thread_count; i++) {
        const struct gcs_thread *thread = &process->threads[i];
        struct gcs_statistics *out = &report->threads[report->thread_count++];
        out->thread = thread->id;
        copy_tables(out, thread->summary, whole);
        if (*whole)
            gcs_reckon_thread(&out->figures, process, thread, &out->pauses);
    }
    qsort(report->threads, report->thread_count, sizeof *report->threads, by_thread_id);
}

struct gcs_report *gcs_report_new(const struct gcs_process *process) {
    struct gcs_report *report = calloc(1, sizeof *report);
    if (!report)
        return NULL;
    bool whole = true;
    copy_identity(report, process, &whole);
    report->total.thread = GCS_UNKNOWN;
    if (!report->unobserved) {
        copy_tables(&report->total, &process->total, &whole);
        copy_threads(report, process, &whole);
    }
    if (!whole) {
        gcs_report_free(report);
        return NULL;
    }
    gcs_reckon_process(&report->total.figures, process, &report->total.pauses);
    return report;
}

static void free_statistics(struct gcs_statistics *statistics) {
    for (size_t i = 0; i < statistics->kind_count; i++)
        free(statistics->kinds[i].name);
    for (size_t i = 0; i < statistics->cause_count; i++)
        free(statistics->causes[i].name);
    for (size_t i = 0; i < statistics->counter_count; i++)
        free(statistics->counters[i].name);
    free(statistics->kinds);
    free(statistics->causes);
    free(statistics->counters);
    free(statistics->pauses.buckets);
}

void gcs_report_free(struct gcs_report *report) {
    if (!report)
        return;
    free_statistics(&report->total);
    for (size_t i = 0; i < report->thread_count; i++)
        free_statistics(&report->threads[i]);
    for (size_t i = 0; i < report->argc; i++)
        free(report->argv[i]);
    for (size_t i = 0; i < report->note_count; i++)
        free(report->notes[i]);
    free(report->threads);
    free(report->argv);
    free(report->notes);
    free(report->runtime);
    free(report->version);
    free(report->collector);
    free(report->file);
    free(report->unobserved);
    free(report);
}
