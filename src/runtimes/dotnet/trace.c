#include "runtimes/dotnet/trace.h"

#include <stdlib.h>

#include "runtimes/dotnet/history.h"
#include "system/memory.h"

// Each thread's events come in a batch of their own. Some 15000 collections fit in this.
enum { RECORDS_WAITING_MAX = 1 << 17 };

struct trace {
    struct nettrace_listener listener;
    struct nettrace *container;
    struct record_queue queue;
    struct history history;
    struct gcs_stream *stream;
    size_t pointer_size;
    int64_t last_time;
    bool is_saved, has_gc_events;
};

static void take_header(struct nettrace_listener *listener, const struct nettrace_header *header) {
    struct trace *trace = (struct trace *)listener;
    trace->pointer_size = header->pointer_size;
    if (!trace->is_saved)
        return;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_PID);
    gcs_event_set(&event, GCS_AMOUNT, header->pid);
    gcs_event_set(&event, GCS_TIME, header->time);
    gcs_event_set(&event, GCS_UNIX_TIME, header->unix_time);
    gcs_send(trace->stream, &event);
    gcs_send_phase(trace->stream, GCS_PHASE_MUT, header->time, GCS_UNKNOWN);
}

static void release_until(struct nettrace_listener *listener, int64_t time) {
    struct trace *trace = (struct trace *)listener;
    trace->last_time = gcs_max(trace->last_time, time);
    for (struct record record; record_queue_pop(&trace->queue, time, &record);)
        history_add(&trace->history, &record);
}

static void take_event(struct nettrace_listener *listener, const struct nettrace_event *event) {
    struct trace *trace = (struct trace *)listener;
    trace->has_gc_events |= event->has_gc_keyword;
    trace->last_time = gcs_max(trace->last_time, event->time);
    struct record record;
    if (!record_read(&record, event, trace->pointer_size))
        return;
    record_queue_push(&trace->queue, record);
    if (trace->queue.length == RECORDS_WAITING_MAX)
        release_until(listener, trace->queue.records[0].time);
}

struct trace *trace_new(struct gcs_stream *stream, bool is_saved, struct problem *problem) {
    struct trace *trace = allocate(1, sizeof *trace);
    trace->listener = (struct nettrace_listener){take_header, take_event, release_until};
    trace->container = nettrace_new(&trace->listener, problem);
    trace->stream = stream;
    trace->last_time = GCS_UNKNOWN;
    trace->is_saved = is_saved;
    history_begin(&trace->history, stream);
    return trace;
}

void trace_feed(struct trace *trace, const char *begin, const char *end) {
    nettrace_feed(trace->container, begin, end);
}

bool trace_has_ended(const struct trace *trace) { return nettrace_has_ended(trace->container); }

void trace_finish(struct trace *trace) {
    release_until(&trace->listener, trace->last_time);
    history_end(&trace->history);
    if (trace->is_saved && trace->last_time >= 0)
        gcs_send_phase(trace->stream, GCS_PHASE_END, trace->last_time, GCS_UNKNOWN);
    // A trace does not say which keywords it was taken with.
    if (trace->is_saved && !trace->has_gc_events)
        gcs_send_unobserved(trace->stream, "the trace holds no event of the GC keyword");
    nettrace_free(trace->container);
    free(trace->queue.records);
    free(trace);
}
