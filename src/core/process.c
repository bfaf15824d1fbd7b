#include "core/process.h"

#include <stdlib.h>

struct gcs_process *gcs_process_new(void) {
    struct gcs_process *process = calloc(1, sizeof *process);
    if (!process)
        return NULL;
    process->pid = process->exit_code = process->signal = GCS_UNKNOWN;
    process->first_time = process->last_time = GCS_UNKNOWN;
    process->phase = GCS_PHASE_MUT;
    for (enum gcs_phase phase = 0; phase < GCS_PHASE_COUNT; phase++)
        process->phase_starts[phase] = (struct gcs_clocks){GCS_UNKNOWN, GCS_UNKNOWN};
    return process;
}

void gcs_process_free(struct gcs_process *process) {
    if (!process)
        return;
    for (size_t i = 0; i < GCS_DETAIL_COUNT; i++)
        free(process->details[i]);
    for (size_t i = 0; i < process->note_count; i++)
        free(process->notes[i]);
    for (size_t i = 0; i < process->thread_count; i++)
        free(process->threads[i].summary);
    free(process->threads);
    free(process->arguments);
    gcs_coverage_free(&process->coverage);
    free(process);
}

// NULL for no thread, and for one that there is no room to list.
static struct gcs_thread *thread_with_id(struct gcs_process *process, int64_t id) {
    if (id < 0)
        return NULL;
    for (size_t i = 0; i < process->thread_count; i++)
        if (process->threads[i].id == id)
            return &process->threads[i];
    if (process->thread_count == GCS_THREADS_MAX)
        return NULL;
    struct gcs_thread *threads =
        realloc(process->threads, (process->thread_count + 1) * sizeof *threads);
    if (!threads)
        return NULL;
    process->threads = threads;
    struct gcs_summary *summary = calloc(1, sizeof *summary);
    if (!summary)
        return NULL;
    threads[process->thread_count] = (struct gcs_thread){id, summary, GCS_UNKNOWN, GCS_UNKNOWN};
    return &threads[process->thread_count++];
}

static void append_arguments(struct gcs_process *process, struct gcs_text text) {
    size_t room = GCS_ARGUMENTS_MAX - process->arguments_length;
    size_t length = text.length < room ? text.length : room;
    if (length == 0)
        return;
    char *grown = realloc(process->arguments, process->arguments_length + length);
    if (!grown)
        return;
    memcpy(grown + process->arguments_length, text.bytes, length);
    process->arguments = grown;
    process->arguments_length += length;
}

// Takes over `note`.
static void keep_note(struct gcs_process *process, char *note) {
    bool wanted = process->note_count < GCS_NOTES_MAX;
    for (size_t i = 0; wanted && i < process->note_count; i++)
        wanted = strcmp(process->notes[i], note) != 0;
    if (wanted)
        process->notes[process->note_count++] = note;
    else
        free(note);
}

static void add_detail(struct gcs_process *process, const struct gcs_event *event) {
    if (event->subject == GCS_DETAIL_ARGUMENTS) {
        append_arguments(process, event->name);
        return;
    }
    if (event->subject >= GCS_DETAIL_COUNT)
        return;
    char *copy = event->name.length > 0 ? gcs_utf8_copy(event->name) : NULL;
    if (event->subject == GCS_DETAIL_NOTE && copy) {
        keep_note(process, copy);
        return;
    }
    free(process->details[event->subject]);
    process->details[event->subject] = copy;
}

static void add_accuracy(struct gcs_process *process, const struct gcs_event *event) {
    int64_t accuracy = gcs_event_get(event, GCS_AMOUNT);
    if (event->subject >= GCS_FIELD_COUNT || accuracy < 0 || accuracy >= GCS_ACCURACY_COUNT)
        return;
    uint64_t bit = UINT64_C(1) << event->subject;
    process->withdrawn =
        accuracy == GCS_ABSENT ? process->withdrawn | bit : process->withdrawn & ~bit;
    process->accuracy[event->subject] = (uint8_t)accuracy;
}

static void add_thread_phase(struct gcs_process *process, const struct gcs_event *event) {
    struct gcs_thread *thread = thread_with_id(process, event->values[GCS_THREAD]);
    if (!thread)
        return;
    int64_t time = gcs_event_get(event, GCS_TIME);
    if (event->subject != GCS_PHASE_END) {
        if (thread->running_since < 0)
            thread->running_since = time;
    } else if (thread->running_since >= 0) {
        thread->lifetime =
            gcs_add(gcs_max(thread->lifetime, 0), gcs_excess(time, thread->running_since));
        thread->running_since = GCS_UNKNOWN;
    }
}

static void add_phase(struct gcs_process *process, const struct gcs_event *event) {
    if (event->subject >= GCS_PHASE_COUNT)
        return;
    struct gcs_clocks *start = &process->phase_starts[event->subject];
    struct gcs_clocks now = {gcs_event_get(event, GCS_CPU), gcs_event_get(event, GCS_TIME)};
    if (event->subject == GCS_PHASE_END) {
        *start =
            (struct gcs_clocks){gcs_max(start->cpu, now.cpu), gcs_max(start->elapsed, now.elapsed)};
    } else if (start->elapsed < 0 && start->cpu < 0) {
        *start = now;
        process->phase = event->subject;
    }
}

static void note_time(struct gcs_process *process, const struct gcs_event *event) {
    int64_t time = event->values[GCS_TIME];
    if (gcs_event_has(event, GCS_UNIX_TIME) && !process->has_unix_offset) {
        process->unix_offset = event->values[GCS_UNIX_TIME] - time;
        process->has_unix_offset = true;
    }
    if (event->type == GCS_EVENT_PID)
        return;
    if (process->first_time < 0 || time < process->first_time)
        process->first_time = time;
    if (gcs_event_has(event, GCS_ELAPSED) && event->type != GCS_EVENT_TALLY)
        time = gcs_add(time, event->values[GCS_ELAPSED]);
    process->last_time = gcs_max(process->last_time, time);
}

static inline void note_gc_time(struct gcs_process *process, const struct gcs_event *event,
                                int64_t overlap) {
    struct gcs_clocks *paused = &process->paused_in[process->phase];
    if (gcs_event_has(event, GCS_ELAPSED))
        paused->elapsed = gcs_add(paused->elapsed, event->values[GCS_ELAPSED] - overlap);
    if (gcs_event_has(event, GCS_CPU))
        paused->cpu = gcs_add(paused->cpu, event->values[GCS_CPU]);
}

// How much of a thread's pause the pauses of other threads had covered already.
static int64_t note_overlap(struct gcs_process *process, const struct gcs_event *pause) {
    int64_t start = pause->values[GCS_TIME];
    int64_t elapsed = pause->values[GCS_ELAPSED];
    int64_t fresh =
        gcs_coverage_add(&process->coverage, (struct gcs_interval){start, gcs_add(start, elapsed)});
    // One thread cannot overlap itself, though a log's rounded times may make it seem to.
    int64_t overlap = process->thread_count > 1 ? elapsed - fresh : 0;
    process->overlap = gcs_add(process->overlap, overlap);
    return overlap;
}

// A thread's own total replaces only that thread's share of the process's.
static void add_thread_total(struct gcs_process *process, struct gcs_summary *summary,
                             const struct gcs_event *event) {
    struct gcs_event growth = *event;
    growth.flags &= (uint16_t)~GCS_TOTAL;
    bool is_peak = event->type == GCS_EVENT_FIGURE && event->subject < GCS_FIELD_COUNT &&
                   gcs_fields[event->subject].merge == GCS_PEAK;
    if (!is_peak)
        growth.values[GCS_AMOUNT] =
            gcs_excess(event->values[GCS_AMOUNT], gcs_summary_current(summary, event));
    gcs_summary_add(summary, &growth);
    gcs_summary_add(&process->total, &growth);
}

static void add_measurement(struct gcs_process *process, const struct gcs_event *event) {
    if (gcs_event_is_pause(event) || event->type == GCS_EVENT_TALLY)
        note_gc_time(process, event, 0);
    gcs_summary_add(&process->total, event);
}

static void add_thread_measurement(struct gcs_process *process, const struct gcs_event *event) {
    struct gcs_thread *thread = thread_with_id(process, event->values[GCS_THREAD]);
    if (gcs_event_is_pause(event) && gcs_event_has(event, GCS_TIME))
        note_gc_time(process, event, note_overlap(process, event));
    else if (gcs_event_is_pause(event) || event->type == GCS_EVENT_TALLY)
        note_gc_time(process, event, 0);
    if (thread && (event->flags & GCS_TOTAL) && gcs_event_has(event, GCS_AMOUNT)) {
        add_thread_total(process, thread->summary, event);
        return;
    }
    if (thread)
        gcs_summary_add(thread->summary, event);
    gcs_summary_add(&process->total, event);
}

static void add_pid(struct gcs_process *process, const struct gcs_event *event) {
    process->pid = gcs_event_get(event, GCS_AMOUNT);
}

static void add_status(struct gcs_process *process, const struct gcs_event *event) {
    *(event->flags & GCS_SIGNALLED ? &process->signal : &process->exit_code) =
        gcs_event_get(event, GCS_AMOUNT);
}

static void add_lost(struct gcs_process *process, const struct gcs_event *event) {
    if (gcs_event_has(event, GCS_AMOUNT))
        process->lost_events = gcs_add(process->lost_events, event->values[GCS_AMOUNT]);
}

static void add_finished(struct gcs_process *process, const struct gcs_event *event) {
    (void)event;
    process->finished = true;
}

void gcs_process_add(struct gcs_process *process, const struct gcs_event *event) {
    // For the process as a whole, and for one of its threads.
    static void (*const adders[GCS_EVENT_TYPE_COUNT][2])(struct gcs_process *,
                                                         const struct gcs_event *) = {
        [GCS_EVENT_COLLECTION] = {add_measurement, add_thread_measurement},
        [GCS_EVENT_PAUSE] = {add_measurement, add_thread_measurement},
        [GCS_EVENT_CONCURRENT] = {add_measurement, add_thread_measurement},
        [GCS_EVENT_TALLY] = {add_measurement, add_thread_measurement},
        [GCS_EVENT_SAMPLE] = {add_measurement, add_thread_measurement},
        [GCS_EVENT_FIGURE] = {add_measurement, add_thread_measurement},
        [GCS_EVENT_COUNTER] = {add_measurement, add_thread_measurement},
        [GCS_EVENT_ACCURACY] = {add_accuracy, add_accuracy},
        [GCS_EVENT_PHASE] = {add_phase, add_thread_phase},
        [GCS_EVENT_DETAIL] = {add_detail, add_detail},
        [GCS_EVENT_PID] = {add_pid, add_pid},
        [GCS_EVENT_STATUS] = {add_status, add_status},
        [GCS_EVENT_LOST] = {add_lost, add_lost},
        [GCS_EVENT_FINISHED] = {add_finished, add_finished},
    };
    if (gcs_event_has(event, GCS_TIME))
        note_time(process, event);
    if (event->type < GCS_EVENT_TYPE_COUNT && adders[event->type][0])
        adders[event->type][gcs_event_has(event, GCS_THREAD)](process, event);
}

void gcs_process_merge(struct gcs_process *process, int64_t thread,
                       const struct gcs_summary *from) {
    struct gcs_thread *listed = thread_with_id(process, thread);
    if (listed)
        gcs_summary_merge(listed->summary, from);
    gcs_summary_merge(&process->total, from);
}

int64_t gcs_process_origin(const struct gcs_process *process) {
    for (enum gcs_phase phase = 0; phase < GCS_PHASE_END; phase++)
        if (process->phase_starts[phase].elapsed >= 0)
            return gcs_min(process->phase_starts[phase].elapsed, process->first_time);
    return process->first_time;
}

int64_t gcs_process_unix_time(const struct gcs_process *process, int64_t time) {
    if (!process->has_unix_offset || time < 0)
        return GCS_UNKNOWN;
    return process->unix_offset < 0 ? gcs_max(time + process->unix_offset, GCS_UNKNOWN)
                                    : gcs_add(time, process->unix_offset);
}
