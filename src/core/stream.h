// Where events go, and a short way to send each of the simple ones.
#ifndef GCS_STREAM_H
#define GCS_STREAM_H

#include "core/event.h"

// Takes the events of one process. An implementation has this as its first member.
struct gcs_stream {
    void (*receive)(struct gcs_stream *stream, const struct gcs_event *event);
};

// Takes everything that a source finds.
struct gcs_sink {
    // The stream of a new process, valid until it is sent GCS_EVENT_CLOSE. Never NULL.
    struct gcs_stream *(*open)(struct gcs_sink *sink);
    // For the command as a whole: its arguments, status, phases, peak RSS and notes.
    struct gcs_stream *command;
    // Whether any output shows GCS_EVENT_SPAN. If none does, save the work.
    bool wants_spans;
};

static inline void gcs_send(struct gcs_stream *stream, const struct gcs_event *event) {
    stream->receive(stream, event);
}

// FINISHED or CLOSE.
void gcs_send_mark(struct gcs_stream *stream, enum gcs_event_type type);
// PID or LOST.
void gcs_send_amount(struct gcs_stream *stream, enum gcs_event_type type, int64_t amount);

void gcs_send_detail(struct gcs_stream *stream, enum gcs_detail detail, struct gcs_text text);
void gcs_send_note(struct gcs_stream *stream, const char *sentence);
void gcs_send_unobserved(struct gcs_stream *stream, const char *reason);
void gcs_send_phase(struct gcs_stream *stream, enum gcs_phase phase, int64_t time, int64_t cpu);
void gcs_send_thread_phase(struct gcs_stream *stream, int64_t thread, enum gcs_phase phase,
                           int64_t time);
void gcs_send_accuracy(struct gcs_stream *stream, enum gcs_field field, enum gcs_accuracy accuracy);
void gcs_send_accuracies(struct gcs_stream *stream, const enum gcs_field *fields, size_t count,
                         enum gcs_accuracy accuracy);

// `flags` is GCS_MAJOR or 0.
void gcs_send_kind(struct gcs_stream *stream, const char *name, unsigned flags);
// Collections of which only the number is known.
void gcs_send_tally(struct gcs_stream *stream, const char *kind, unsigned flags, int64_t count);

// `flags` is GCS_TOTAL or 0. An unknown amount sends nothing.
void gcs_send_figure(struct gcs_stream *stream, enum gcs_field field, int64_t amount,
                     unsigned flags);
void gcs_send_thread_figure(struct gcs_stream *stream, int64_t thread, enum gcs_field field,
                            int64_t amount);
void gcs_send_counter(struct gcs_stream *stream, const char *name, int64_t amount, unsigned flags);

#endif
