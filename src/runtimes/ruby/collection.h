// How Ruby's collections are named, in a live run and in a log alike.
#ifndef RUNTIMES_RUBY_COLLECTION_H
#define RUNTIMES_RUBY_COLLECTION_H

#include "core/stream.h"

static inline const char *ruby_kind(unsigned flags) {
    return flags & GCS_MAJOR ? "major" : "minor";
}

static inline void ruby_declare_collections(struct gcs_stream *stream) {
    gcs_send_kind(stream, ruby_kind(0), 0);
    gcs_send_kind(stream, ruby_kind(GCS_MAJOR), GCS_MAJOR);
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
}

// `cause` is "gc_by" or "major_by,gc_by", as GC.latest_gc_info has them.
static inline void ruby_set_cause(struct gcs_event *event, struct gcs_text cause) {
    const char *comma = memrchr(cause.bytes, ',', cause.length);
    struct gcs_text trigger =
        comma ? gcs_text_between(comma + 1, cause.bytes + cause.length) : cause;
    event->cause = cause;
    if (gcs_text_equal(trigger, GCS_TEXT("method")) || gcs_text_equal(trigger, GCS_TEXT("capi")))
        event->flags |= GCS_FORCED;
}

#endif
