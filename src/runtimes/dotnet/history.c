#include "runtimes/dotnet/history.h"

// By the runtime's number for each.
static const struct {
    const char *name;
    bool forced;
} reasons[] = {
    {"allocation", false},
    {"induced", true},
    {"low memory", false},
    {"empty", false},
    {"large allocation", false},
    {"out of space", false},
    {"out of space for large objects", false},
    {"induced", true}, // without blocking
    {"stress", false},
    {"low memory", false}, // blocking
    {"induced", true},     // compacting
    {"low memory", false}, // said the host
    {"provisional mode", false},
    {"low memory", false}, // said the host; blocking
    {"background tuning", false},
    {"background tuning", false},
    {"background stepping", false},
    {"induced", true}, // aggressive
};

void history_begin(struct history *history, struct gcs_stream *stream) {
    *history = (struct history){.stream = stream, .first_serial = INT64_MAX};
    dotnet_describe(stream);
    gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED, GCS_ESTIMATE);
    gcs_send_accuracy(stream, GCS_BYTES_COLLECTED, GCS_ESTIMATE);
}

static void open_pause(struct history *history, struct stop_request *request, int64_t now) {
    history->in_pause = true;
    history->in_blocking = history->blocking_ended_last = false;
    history->pause.start = gcs_max(request->pending ? request->time : now, history->last_pause_end);
    request->pending = false;
    history->pause.cpu = GCS_UNKNOWN;
    history->pause.has_blocking = history->pause.begins_background = false;
}

static void count_serial(struct history *history, int64_t serial) {
    history->has_last_after |= serial == 1;
    history->first_serial = gcs_min(history->first_serial, serial);
    history->last_serial = gcs_max(history->last_serial, serial);
    history->serials_seen++;
}

static void describe_start(struct gcs_event *event, const struct record *record) {
    uint32_t reason = record->collection.reason;
    dotnet_collection_init(
        event, record->collection.in_background
                   ? DOTNET_BACKGROUND
                   : (enum dotnet_kind)gcs_min(record->collection.generation, DOTNET_GEN_2));
    gcs_event_set(event, GCS_SERIAL, record->collection.serial);
    event->cause = gcs_text_of(reason < GCS_COUNT_OF(reasons) ? reasons[reason].name : "other");
    event->flags |= reason < GCS_COUNT_OF(reasons) && reasons[reason].forced ? GCS_FORCED : 0;
}

// The runtime counts allocation only in a verbose trace. Otherwise it is the growth, since the last
// collection, of the generations that a program allocates in.
static int64_t take_allocated(struct history *history, const struct traced_collection *collection) {
    struct occupancy *last = &history->last_after;
    int64_t allocated = gcs_excess(collection->before.large_and_pinned, last->large_and_pinned);
    last->large_and_pinned = collection->after.large_and_pinned;
    // A background collection gives generation 0 as it was at its start, which a later blocking one
    // has counted already.
    if (collection == &history->blocking || history->blocking.serial < collection->serial) {
        allocated = gcs_add(allocated, gcs_excess(collection->before.gen_0, last->gen_0));
        last->gen_0 = collection->after.gen_0;
    }
    if (!history->has_last_after)
        allocated = GCS_UNKNOWN;
    if (history->has_ticks)
        allocated = history->ticked;
    history->ticked = 0;
    return allocated;
}

// A background collection's sizes are of no one moment. So what it freed is found from what is no
// longer in use after the next blocking one.
static void set_blocking_sizes(struct history *history, struct gcs_event *event) {
    const struct traced_collection *collection = &history->blocking;
    if (!collection->has_history)
        return;
    int64_t allocated = take_allocated(history, collection);
    int64_t held = history->has_last_after ? gcs_add(history->uncollected, allocated) : 0;
    gcs_event_set(event, GCS_ALLOCATED, allocated);
    gcs_event_set(event, GCS_COLLECTED,
                  gcs_excess(gcs_max(held, collection->before.all), collection->after.all));
    gcs_event_set(event, GCS_HEAP_BEFORE, collection->before.all);
    gcs_event_set(event, GCS_HEAP_AFTER, collection->after.all);
    gcs_event_set(event, GCS_LIVE, event->flags & GCS_MAJOR ? collection->after.all : GCS_UNKNOWN);
    history->uncollected = collection->after.all;
    history->has_last_after = true;
}

// Server GC gives the sizes after the end, so they are sent when something else begins.
static void send_sizes_after_background(struct history *history) {
    struct traced_collection *collection = &history->background;
    if (history->in_background || !collection->has_history)
        return;
    int64_t allocated = take_allocated(history, collection);
    history->uncollected = gcs_add(history->uncollected, gcs_max(allocated, 0));
    // It has swept, unseen, some of what was allocated while it marked.
    if (!history->has_ticks) {
        gcs_send_accuracy(history->stream, GCS_BYTES_ALLOCATED, GCS_LOWER_BOUND);
        gcs_send_accuracy(history->stream, GCS_BYTES_COLLECTED, GCS_LOWER_BOUND);
    }
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, history->background_end);
    gcs_event_set(&event, GCS_ALLOCATED, allocated);
    gcs_event_set(&event, GCS_HEAP_AFTER, collection->after.all);
    gcs_event_set(&event, GCS_LIVE, collection->after.all);
    gcs_send(history->stream, &event);
    collection->has_history = false;
}

static void close_pause(struct history *history, int64_t time) {
    struct dotnet_pause *pause = &history->pause;
    history->in_pause = history->in_blocking = history->blocking_ended_last = false;
    pause->elapsed = gcs_excess(time, pause->start);
    history->last_pause_end = time;
    if (pause->has_blocking)
        set_blocking_sizes(history, &pause->blocking);
    if (pause->has_blocking && pause->begins_background) {
        // It ran of the runtime's own accord, though it bears the background one's reason.
        pause->blocking.flags &= (uint16_t)~GCS_FORCED;
        pause->blocking.cause = GCS_TEXT("start of background");
    }
    dotnet_send_pause(history->stream, pause, history->in_background);
    if (pause->begins_background) {
        history->in_background = true;
        history->background_start = time;
    }
}

static void start_collection(struct history *history, const struct record *record) {
    // In provisional mode a full collection follows a young one in the same pause.
    if (history->in_pause && history->pause.has_blocking && !record->collection.in_background)
        close_pause(history, record->time);
    if (!history->in_pause)
        open_pause(history, &history->to_collect, record->time);
    send_sizes_after_background(history);
    count_serial(history, record->collection.serial);
    struct traced_collection fresh = {.serial = record->collection.serial};
    if (record->collection.in_background) {
        history->pause.begins_background = true;
        history->background = fresh;
        describe_start(&history->pause.background, record);
    } else {
        history->pause.has_blocking = history->in_blocking = true;
        history->blocking = fresh;
        describe_start(&history->pause.blocking, record);
    }
}

static bool is_ended_by(const struct stop_request *request, const struct record *restart) {
    return request->pending && request->thread == restart->suspension.thread;
}

// The program is also stopped and restarted for other reasons, by a sampling profiler very often.
static void restart(struct history *history, const struct record *record) {
    if (!history->in_pause && is_ended_by(&history->to_collect, record)) {
        open_pause(history, &history->to_collect, record->time);
        dotnet_add_empty_collection(&history->pause);
        history->blocking = (struct traced_collection){0};
        if (history->serials_seen > 0)
            count_serial(history, history->last_serial + 1);
    } else if (!history->in_pause && is_ended_by(&history->to_prepare, record)) {
        open_pause(history, &history->to_prepare, record->time);
    }
    if (history->in_pause)
        close_pause(history, record->time);
}

static void add_occupancy(struct occupancy *sum, struct occupancy part) {
    sum->gen_0 = gcs_add(sum->gen_0, part.gen_0);
    sum->large_and_pinned = gcs_add(sum->large_and_pinned, part.large_and_pinned);
    sum->all = gcs_add(sum->all, part.all);
}

static void add_heap_history(struct history *history, const struct record *record) {
    struct traced_collection *collection =
        history->in_blocking ? &history->blocking : &history->background;
    collection->has_history = collection->serial != 0; // 0 if it began before the trace
    add_occupancy(&collection->before, record->history.before);
    add_occupancy(&collection->after, record->history.after);
}

static void end_collection(struct history *history, const struct record *record) {
    uint32_t serial = record->collection.serial;
    history->blocking_ended_last = history->in_blocking && serial == history->blocking.serial;
    if (history->blocking_ended_last) {
        history->in_blocking = false;
    } else if (history->in_background && serial == history->background.serial) {
        history->in_background = false;
        history->background_end = record->time;
        dotnet_send_background_work(history->stream, history->background_start, record->time,
                                    GCS_UNKNOWN);
    }
}

// One that is announced as a background collection runs at once if no thread is ready for it.
static void turn_background_into_blocking(struct history *history) {
    struct dotnet_pause *pause = &history->pause;
    dotnet_collection_init(&pause->blocking, DOTNET_GEN_2);
    pause->blocking.flags = pause->background.flags;
    pause->blocking.cause = pause->background.cause;
    gcs_event_set(&pause->blocking, GCS_SERIAL, history->background.serial);
    history->blocking = history->background;
    pause->has_blocking = history->in_blocking = true;
    pause->begins_background = false;
}

static void add_global_history(struct history *history, const struct record *record) {
    if (history->in_pause && history->pause.begins_background && !history->pause.has_blocking)
        turn_background_into_blocking(history);
    if (history->in_blocking && record->global.compacted)
        history->pause.blocking.flags |= GCS_COMPACTED;
    if (record->global.is_server && !history->said_server)
        gcs_send_detail(history->stream, GCS_DETAIL_COLLECTOR, GCS_TEXT("server"));
    history->said_server |= record->global.is_server;
}

void history_add(struct history *history, const struct record *record) {
    switch (record->type) {
    case RECORD_SUSPEND:
        *(record->suspension.to_collect ? &history->to_collect : &history->to_prepare) =
            (struct stop_request){true, record->suspension.thread, record->time};
        break;
    case RECORD_RESTART:
        restart(history, record);
        break;
    case RECORD_START:
        start_collection(history, record);
        break;
    case RECORD_END:
        end_collection(history, record);
        break;
    case RECORD_HEAP_STATS:
        if (history->blocking_ended_last)
            gcs_event_set(&history->pause.blocking, GCS_PROMOTED, record->gen_0_survivors);
        break;
    case RECORD_HEAP_HISTORY:
        add_heap_history(history, record);
        break;
    case RECORD_GLOBAL_HISTORY:
        add_global_history(history, record);
        break;
    case RECORD_ALLOCATION_TICK:
        history->has_ticks = true;
        history->ticked = gcs_add(history->ticked, record->allocated);
        break;
    case RECORD_RUNTIME_INFORMATION:
        dotnet_send_version(history->stream, record->version.major, record->version.minor,
                            record->version.patch);
        break;
    }
}

void history_end(struct history *history) {
    send_sizes_after_background(history);
    if (history->has_ticks)
        gcs_send_figure(history->stream, GCS_BYTES_ALLOCATED, history->ticked, 0);
    // A collection whose pause was cut off has begun, so it counts, but its length is unknown.
    if (history->in_pause && history->pause.has_blocking)
        gcs_send(history->stream, &history->pause.blocking);
    if (history->in_pause && history->pause.begins_background)
        gcs_send(history->stream, &history->pause.background);
    int64_t numbered = gcs_excess(history->last_serial + 1, history->first_serial);
    if (numbered > history->serials_seen)
        gcs_send_amount(history->stream, GCS_EVENT_LOST, numbered - history->serials_seen);
}
