#include "analysis/run.h"

#include <stdlib.h>

#include "system/memory.h"

struct run_history {
    struct trend trend;
    struct pause_history pauses;
};

static void update_report(struct run_process *process) {
    if (!process->live)
        return;
    gcs_report_free(process->report);
    process->report = must_have(gcs_report_new(process->live));
    if (process->run->wants_utilisation)
        utilisation_of(process->utilisation, &process->history->pauses, process->report);
    struct finding findings[FINDINGS_MAX];
    process->finding_count = findings_of(findings, process->report, &process->history->trend);
    free(process->findings);
    process->findings = memcpy(allocate(process->finding_count, sizeof *findings), findings,
                               process->finding_count * sizeof *findings);
}

static void free_live_parts(struct run_process *process) {
    if (!process->live)
        return;
    gcs_process_free(process->live);
    pause_history_free(&process->history->pauses);
    free(process->history);
    process->live = NULL;
    process->history = NULL;
}

static void tell_listener(const struct run_process *process, const struct gcs_event *event) {
    struct run_listener *listener = process->run->listener;
    if (listener)
        listener->event(listener, process, event);
}

static void receive_event(struct gcs_stream *stream, const struct gcs_event *event) {
    struct run_process *process = (struct run_process *)stream;
    gcs_process_add(process->live, event);
    if (event->type == GCS_EVENT_CLOSE) {
        update_report(process);
        tell_listener(process, event);
        free_live_parts(process);
        return;
    }
    if (event->type == GCS_EVENT_COLLECTION)
        trend_add(&process->history->trend, event);
    if (process->run->wants_utilisation && gcs_event_is_pause(event))
        pause_history_add(&process->history->pauses, event);
    tell_listener(process, event);
}

static struct run_process *new_process(struct run *run, size_t number) {
    struct run_process *process = allocate(1, sizeof *process);
    *process = (struct run_process){.stream = {receive_event},
                                    .run = run,
                                    .number = number,
                                    .live = must_have(gcs_process_new()),
                                    .history = allocate(1, sizeof(struct run_history))};
    return process;
}

static struct gcs_stream *open_process(struct gcs_sink *sink) {
    struct run *run = (struct run *)sink;
    struct run_process *process = new_process(run, run->count + 1);
    run->processes =
        make_room(run->processes, &run->capacity, run->count, sizeof(struct run_process *));
    run->processes[run->count++] = process;
    return &process->stream;
}

struct run *run_new(void) {
    struct run *run = allocate(1, sizeof *run);
    run->command = new_process(run, 0);
    run->sink = (struct gcs_sink){.open = open_process, .command = &run->command->stream};
    return run;
}

static void free_process(struct run_process *process) {
    free_live_parts(process);
    gcs_report_free(process->report);
    free(process->findings);
    free(process);
}

void run_free(struct run *run) {
    if (!run)
        return;
    for (size_t i = 0; i < run->count; i++)
        free_process(run->processes[i]);
    free_process(run->command);
    free(run->processes);
    free(run);
}

void run_update_reports(struct run *run) {
    update_report(run->command);
    for (size_t i = 0; i < run->count; i++)
        update_report(run->processes[i]);
}

bool run_outranks(const struct run_process *a, const struct run_process *b) {
    int64_t a_time = gcs_whole(&a->report->total.figures, GCS_GC_ELAPSED);
    int64_t b_time = gcs_whole(&b->report->total.figures, GCS_GC_ELAPSED);
    return a_time != b_time ? a_time > b_time : a->number < b->number;
}

static int most_gc_time_first(const void *left, const void *right) {
    const struct run_process *a = *(const struct run_process *const *)left;
    const struct run_process *b = *(const struct run_process *const *)right;
    return run_outranks(b, a) - run_outranks(a, b);
}

const struct run_process **run_by_gc_time(const struct run *run) {
    const struct run_process **sorted = allocate(run->count, sizeof(struct run_process *));
    for (size_t i = 0; i < run->count; i++)
        sorted[i] = run->processes[i];
    qsort(sorted, run->count, sizeof(struct run_process *), most_gc_time_first);
    return sorted;
}
