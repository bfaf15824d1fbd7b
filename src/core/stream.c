#include "core/stream.h"

static void send_simple(struct gcs_stream *stream, enum gcs_event_type type, unsigned subject,
                        unsigned flags, struct gcs_text name, int64_t amount) {
    struct gcs_event event;
    gcs_event_init(&event, type);
    event.subject = (uint8_t)subject;
    event.flags = (uint16_t)flags;
    event.name = name;
    gcs_event_set(&event, GCS_AMOUNT, amount);
    gcs_send(stream, &event);
}

void gcs_send_mark(struct gcs_stream *stream, enum gcs_event_type type) {
    gcs_send_amount(stream, type, GCS_UNKNOWN);
}

void gcs_send_amount(struct gcs_stream *stream, enum gcs_event_type type, int64_t amount) {
    send_simple(stream, type, 0, 0, GCS_TEXT(""), amount);
}

void gcs_send_detail(struct gcs_stream *stream, enum gcs_detail detail, struct gcs_text text) {
    send_simple(stream, GCS_EVENT_DETAIL, detail, 0, text, GCS_UNKNOWN);
}

void gcs_send_note(struct gcs_stream *stream, const char *sentence) {
    gcs_send_detail(stream, GCS_DETAIL_NOTE, gcs_text_of(sentence));
}

void gcs_send_unobserved(struct gcs_stream *stream, const char *reason) {
    gcs_send_detail(stream, GCS_DETAIL_UNOBSERVED, gcs_text_of(reason));
}

void gcs_send_phase(struct gcs_stream *stream, enum gcs_phase phase, int64_t time, int64_t cpu) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_PHASE);
    event.subject = (uint8_t)phase;
    gcs_event_set(&event, GCS_TIME, time);
    gcs_event_set(&event, GCS_CPU, cpu);
    gcs_send(stream, &event);
}

void gcs_send_thread_phase(struct gcs_stream *stream, int64_t thread, enum gcs_phase phase,
                           int64_t time) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_PHASE);
    event.subject = (uint8_t)phase;
    gcs_event_set(&event, GCS_THREAD, thread);
    gcs_event_set(&event, GCS_TIME, time);
    gcs_send(stream, &event);
}

void gcs_send_accuracy(struct gcs_stream *stream, enum gcs_field field,
                       enum gcs_accuracy accuracy) {
    send_simple(stream, GCS_EVENT_ACCURACY, field, 0, GCS_TEXT(""), accuracy);
}

void gcs_send_accuracies(struct gcs_stream *stream, const enum gcs_field *fields, size_t count,
                         enum gcs_accuracy accuracy) {
    for (size_t i = 0; i < count; i++)
        gcs_send_accuracy(stream, fields[i], accuracy);
}

void gcs_send_kind(struct gcs_stream *stream, const char *name, unsigned flags) {
    gcs_send_tally(stream, name, flags, 0);
}

void gcs_send_tally(struct gcs_stream *stream, const char *kind, unsigned flags, int64_t count) {
    send_simple(stream, GCS_EVENT_TALLY, 0, flags, gcs_text_of(kind), count);
}

void gcs_send_figure(struct gcs_stream *stream, enum gcs_field field, int64_t amount,
                     unsigned flags) {
    if (amount >= 0)
        send_simple(stream, GCS_EVENT_FIGURE, field, flags, GCS_TEXT(""), amount);
}

void gcs_send_thread_figure(struct gcs_stream *stream, int64_t thread, enum gcs_field field,
                            int64_t amount) {
    if (amount < 0)
        return;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_FIGURE);
    event.subject = (uint8_t)field;
    gcs_event_set(&event, GCS_THREAD, thread);
    gcs_event_set(&event, GCS_AMOUNT, amount);
    gcs_send(stream, &event);
}

void gcs_send_counter(struct gcs_stream *stream, const char *name, int64_t amount, unsigned flags) {
    if (amount >= 0)
        send_simple(stream, GCS_EVENT_COUNTER, 0, flags, gcs_text_of(name), amount);
}
