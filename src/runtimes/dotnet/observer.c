#include "runtimes/dotnet/observer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/clock.h"
#include "runtimes/dotnet/diagnostics.h"
#include "runtimes/dotnet/trace.h"
#include "system/memory.h"
#include "system/proc.h"

// The limit keeps one busy process from holding up the rest. It is more than a pipe holds.
enum { READ_SIZE = 1 << 16, READS_AT_ONCE_MAX = 64 };

struct trace_reader {
    struct observer observer; // `wake` is the source, or 0 after its end
    struct gcs_stream *stream;
    struct trace *trace;
    struct problem problem;
    uint64_t session; // 0 unless attached
    int64_t allocated;
    bool has_read;
};

static void close_source(struct observer *observer) {
    if (observer->wake)
        close(observer->wake);
    observer->wake = 0;
}

static int64_t read_source(struct observer *observer) {
    struct trace_reader *reader = (struct trace_reader *)observer;
    char bytes[READ_SIZE];
    for (int i = 0; observer->wake && i < READS_AT_ONCE_MAX; i++) {
        ssize_t length = read(observer->wake, bytes, sizeof bytes);
        if (length < 0 && errno == EAGAIN)
            break;
        if (length > 0) {
            reader->has_read = true;
            trace_feed(reader->trace, bytes, bytes + length);
        }
        if (length <= 0 || trace_has_ended(reader->trace))
            close_source(observer);
    }
    return INT64_MAX;
}

static void take_allocated(struct observer *observer, const struct gcs_event *raw) {
    ((struct trace_reader *)observer)->allocated = gcs_event_get(raw, GCS_ALLOCATED);
}

static void detach(struct trace_reader *reader) {
    struct observer *observer = &reader->observer;
    if (!observer->wake || !diagnostics_stop_trace(observer->pid, reader->session))
        return;
    int64_t deadline = gcs_now() + DIAGNOSTICS_PATIENCE_SECONDS * GCS_SECOND;
    while (observer->wake && gcs_now() < deadline) {
        poll(&(struct pollfd){observer->wake, POLLIN, 0}, 1,
             (int)(gcs_excess(deadline, gcs_now()) / GCS_MILLISECOND));
        read_source(observer);
    }
}

// The runtime writes ten times a second, so a trace that is cut off lacks its last moments.
static void label_cut_trace(struct gcs_stream *stream) {
    static const enum gcs_field sums[] = {GCS_COLLECTIONS_COUNT, GCS_PAUSES_COUNT, GCS_PAUSES_TOTAL,
                                          GCS_GC_ELAPSED};
    gcs_send_accuracies(stream, sums, GCS_COUNT_OF(sums), GCS_LOWER_BOUND);
}

static void finish(struct observer *observer, bool ended) {
    struct trace_reader *reader = (struct trace_reader *)observer;
    struct gcs_stream *stream = reader->stream;
    if (!ended && reader->session)
        detach(reader);
    read_source(observer);
    close_source(observer);
    bool whole = trace_has_ended(reader->trace);
    trace_finish(reader->trace);
    if (reader->allocated >= 0) {
        gcs_send_figure(stream, GCS_BYTES_ALLOCATED, reader->allocated, GCS_TOTAL);
        gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED, GCS_EXACT);
    }
    if (!whole)
        label_cut_trace(stream);
    else if (ended)
        gcs_send_mark(stream, GCS_EVENT_FINISHED);
    if (has_failed(&reader->problem))
        gcs_send_unobserved(stream, reader->problem.text);
    else if (!reader->has_read)
        gcs_send_unobserved(stream, "the runtime wrote no trace");
    free(reader);
}

static struct trace_reader *read_trace(struct gcs_stream *stream, int source) {
    struct trace_reader *reader = allocate(1, sizeof *reader);
    reader->observer = (struct observer){
        .poll = read_source, .decode = take_allocated, .finish = finish, .wake = source};
    reader->stream = stream;
    reader->trace = trace_new(stream, false, &reader->problem);
    reader->allocated = GCS_UNKNOWN;
    fcntl(source, F_SETFL, O_NONBLOCK);
    return reader;
}

struct observer *dotnet_accompany(const struct target *target) {
    return target->attachment < 0 ? NULL
                                  : &read_trace(target->stream, target->attachment)->observer;
}

struct observer *dotnet_attach(const struct target *target, struct problem *problem) {
    int64_t start = gcs_now(), start_cpu = proc_cpu(target->pid);
    uint64_t session;
    int connection = diagnostics_start_trace(target->pid, &session, problem);
    if (connection < 0)
        return NULL;
    gcs_send_phase(target->stream, GCS_PHASE_MUT, start, start_cpu);
    struct trace_reader *reader = read_trace(target->stream, connection);
    reader->session = session;
    return &reader->observer;
}
