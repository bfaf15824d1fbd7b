// What .NET's collector did in one pause, and the events that say so. The profiler and the decoder
// of traces both fill this in.
#ifndef RUNTIMES_DOTNET_PAUSE_H
#define RUNTIMES_DOTNET_PAUSE_H

#include "core/stream.h"

#define DOTNET_RUNTIME "dotnet"

// The first three are the number of the oldest generation collected.
enum dotnet_kind {
    DOTNET_GEN_0,
    DOTNET_GEN_1,
    DOTNET_GEN_2,
    DOTNET_BACKGROUND,
};

// A pause holds at most one of each: a young collection may run as a background one begins.
struct dotnet_pause {
    int64_t start, elapsed, cpu;
    bool has_blocking, begins_background;
    struct gcs_event blocking, background;
};

// Starts an event for a collection. The caller adds its sizes and cause.
void dotnet_collection_init(struct gcs_event *event, enum dotnet_kind kind);

// A request for a region without collections may stop the program and find that there is room.
// The runtime counts that as a full collection.
void dotnet_add_empty_collection(struct dotnet_pause *pause);

// A background collection is sent as it begins, because the runtime counts it from then on.
// `in_background` says that one was already running.
void dotnet_send_pause(struct gcs_stream *stream, struct dotnet_pause *pause, bool in_background);

void dotnet_send_background_work(struct gcs_stream *stream, int64_t start, int64_t end,
                                 int64_t cpu);

// Sends the kinds, and whatever else holds for every run.
void dotnet_describe(struct gcs_stream *stream);

void dotnet_send_version(struct gcs_stream *stream, unsigned major, unsigned minor, unsigned patch);

#endif
