#include "runtimes/dotnet/pause.h"

#include <stdio.h>

static const struct {
    const char *name;
    uint16_t flags;
} kinds[] = {
    [DOTNET_GEN_0] = {"gen 0", 0},
    [DOTNET_GEN_1] = {"gen 1", 0},
    [DOTNET_GEN_2] = {"gen 2", GCS_MAJOR},
    [DOTNET_BACKGROUND] = {"background", GCS_MAJOR},
};

static void init_of_kind(struct gcs_event *event, enum gcs_event_type type, enum dotnet_kind kind) {
    gcs_event_init(event, type);
    event->name = gcs_text_of(kinds[kind].name);
    event->flags = kinds[kind].flags;
}

void dotnet_collection_init(struct gcs_event *event, enum dotnet_kind kind) {
    init_of_kind(event, GCS_EVENT_COLLECTION, kind);
}

void dotnet_add_empty_collection(struct dotnet_pause *pause) {
    pause->has_blocking = true;
    dotnet_collection_init(&pause->blocking, DOTNET_GEN_2);
    pause->blocking.cause = GCS_TEXT("no-GC region");
}

static void send_as_pause(struct gcs_stream *stream, struct gcs_event *event,
                          const struct dotnet_pause *pause) {
    event->flags |= GCS_PAUSED;
    gcs_event_set(event, GCS_TIME, pause->start);
    gcs_event_set(event, GCS_ELAPSED, pause->elapsed);
    gcs_event_set(event, GCS_CPU, pause->cpu);
    gcs_send(stream, event);
}

void dotnet_send_pause(struct gcs_stream *stream, struct dotnet_pause *pause, bool in_background) {
    // What it leaves includes all that was allocated while it ran.
    if (pause->begins_background)
        gcs_send_accuracy(stream, GCS_BYTES_MAX_LIVE, GCS_UPPER_BOUND);
    if (pause->has_blocking) {
        send_as_pause(stream, &pause->blocking, pause);
        if (pause->begins_background) {
            gcs_event_set(&pause->background, GCS_TIME, gcs_add(pause->start, pause->elapsed));
            gcs_send(stream, &pause->background);
        }
    } else if (pause->begins_background) {
        send_as_pause(stream, &pause->background, pause);
    } else {
        struct gcs_event event;
        gcs_event_init(&event, GCS_EVENT_PAUSE);
        if (in_background)
            init_of_kind(&event, GCS_EVENT_PAUSE, DOTNET_BACKGROUND);
        send_as_pause(stream, &event, pause);
    }
}

void dotnet_send_background_work(struct gcs_stream *stream, int64_t start, int64_t end,
                                 int64_t cpu) {
    struct gcs_event event;
    init_of_kind(&event, GCS_EVENT_CONCURRENT, DOTNET_BACKGROUND);
    gcs_event_set(&event, GCS_TIME, start);
    gcs_event_set(&event, GCS_ELAPSED, gcs_excess(end, start));
    gcs_event_set(&event, GCS_CPU, cpu);
    gcs_send(stream, &event);
}

void dotnet_describe(struct gcs_stream *stream) {
    for (enum dotnet_kind kind = DOTNET_GEN_0; kind <= DOTNET_BACKGROUND; kind++)
        gcs_send_kind(stream, kinds[kind].name, kinds[kind].flags);
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    gcs_send_figure(stream, GCS_COLLECTIONS_COMPACTIONS, 0, 0);
    // Some survivors of generation 0 stay in it.
    gcs_send_accuracy(stream, GCS_BYTES_PROMOTED, GCS_UPPER_BOUND);
}

void dotnet_send_version(struct gcs_stream *stream, unsigned major, unsigned minor,
                         unsigned patch) {
    // Before 5, the runtime gives the version of the .NET Framework that it grew from.
    if (major < 5)
        return;
    char version[40];
    snprintf(version, sizeof version, "%u.%u.%u", major, minor, patch);
    gcs_send_detail(stream, GCS_DETAIL_VERSION, gcs_text_of(version));
}
