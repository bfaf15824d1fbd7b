// What a live run and a log both call things.
#ifndef RUNTIMES_V8_NAMES_H
#define RUNTIMES_V8_NAMES_H

#include "core/stream.h"

#define V8_RUNTIME "v8"
#define V8_SCAVENGE "scavenge"
#define V8_MINOR_MARK_SWEEP "minor mark-sweep"
#define V8_MARK_COMPACT "mark-compact"

static inline void v8_send_kinds(struct gcs_stream *stream) {
    gcs_send_kind(stream, V8_SCAVENGE, 0);
    gcs_send_kind(stream, V8_MINOR_MARK_SWEEP, 0);
    gcs_send_kind(stream, V8_MARK_COMPACT, GCS_MAJOR);
}

// Short steps of marking on the program's own thread. V8 gives only their sum, so they are no
// pauses.
static inline void v8_send_incremental_marking(struct gcs_stream *stream, int64_t thread,
                                               int64_t elapsed) {
    if (elapsed <= 0)
        return;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COUNTER);
    event.name = GCS_TEXT("incremental_marking_ns");
    gcs_event_set(&event, GCS_THREAD, thread);
    gcs_event_set(&event, GCS_AMOUNT, elapsed);
    gcs_send(stream, &event);
}

#endif
