// What the probe, the launcher and the log decoder all know of MLton.
#ifndef RUNTIMES_MLTON_FACTS_H
#define RUNTIMES_MLTON_FACTS_H

#include "core/stream.h"

// Messages of the runtime, which survive stripping.
#define MLTON_MARK "Missing -- at end of @MLton args."
#define MPL_MARK "Missing -- at end of %s args."

#define MLTON_WHY_UNKNOWN                                                                          \
    "its runtime is older than 20180207, or laid out in a way that is not known"
#define MLTON_WHY_STOPPED "it was built with the runtime option stop, which forbids other options"

// In the order of the summary's rows. Only MPL has the last.
enum mlton_kind { MLTON_COPYING, MLTON_MARK_COMPACT, MLTON_MINOR, MPL_LOCAL, MLTON_KIND_COUNT };

static inline void mlton_init_event(struct gcs_event *event, enum gcs_event_type type,
                                    enum mlton_kind kind) {
    static const struct {
        const char *name;
        uint16_t flags;
    } kinds[MLTON_KIND_COUNT] = {
        {"copying", GCS_MAJOR},
        {"mark-compact", GCS_MAJOR | GCS_COMPACTED},
        {"minor", 0},
        {"HHLocal", 0},
    };
    gcs_event_init(event, type);
    event->name = gcs_text_of(kinds[kind].name);
    event->flags = kinds[kind].flags;
}

static inline void mlton_set_survivors(struct gcs_event *event, enum mlton_kind kind,
                                       int64_t bytes) {
    gcs_event_set(event, GCS_COPIED, bytes);
    if (kind == MLTON_MINOR)
        gcs_event_set(event, GCS_PROMOTED, bytes);
    else if (event->type == GCS_EVENT_COLLECTION)
        gcs_event_set(event, GCS_LIVE, bytes);
}

// Lists the kinds in the summary's order, with nothing copied so far.
static inline void mlton_send_kinds(struct gcs_stream *stream) {
    for (enum mlton_kind kind = 0; kind <= MLTON_MINOR; kind++) {
        struct gcs_event event;
        mlton_init_event(&event, GCS_EVENT_TALLY, kind);
        gcs_event_set(&event, GCS_AMOUNT, 0);
        gcs_event_set(&event, GCS_COPIED, 0);
        gcs_send(stream, &event);
    }
}

#endif
