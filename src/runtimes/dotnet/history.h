// Makes collections out of a trace's records, given in time order.
#ifndef RUNTIMES_DOTNET_HISTORY_H
#define RUNTIMES_DOTNET_HISTORY_H

#include "runtimes/dotnet/pause.h"
#include "runtimes/dotnet/record.h"

// What all heaps have said of one collection.
struct traced_collection {
    uint32_t serial;
    bool has_history;
    struct occupancy before, after;
};

// A thread announces that it will stop the program before it waits for its turn to do so.
struct stop_request {
    bool pending;
    uint64_t thread;
    int64_t time;
};

struct history {
    struct gcs_stream *stream;
    struct stop_request to_collect, to_prepare;
    struct dotnet_pause pause;
    int64_t last_pause_end;
    struct traced_collection blocking, background;
    bool in_pause, in_blocking, in_background;
    bool blocking_ended_last; // so the next heap statistics are its own
    int64_t background_start, background_end;
    struct occupancy last_after; // what allocation is reckoned from
    bool has_last_after, has_ticks, said_server;
    int64_t ticked;      // bytes not yet sent
    int64_t uncollected; // in use at the start or allocated since, less what was sent as collected
    int64_t first_serial, last_serial, serials_seen;
};

void history_begin(struct history *history, struct gcs_stream *stream);
void history_add(struct history *history, const struct record *record);
void history_end(struct history *history);

#endif
