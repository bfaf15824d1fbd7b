// Collections, their pauses and concurrent work, as events. Nothing here allocates or waits.
#include <errno.h>

#include "core/layouts/familiar.h"
#include "library/state.h"

static bool is_paused(const struct gcs_work *work) {
    return work->state == GCS_IN_ONE_PAUSE || work->state == GCS_IN_LATER_PAUSE;
}

// The collection that a call is about, or NULL.
static struct gcs_work *current_collection(struct gcs_recorder *recorder) {
    if (recorder->brief.state != GCS_IDLE)
        return &recorder->brief;
    return recorder->prolonged.state != GCS_IDLE ? &recorder->prolonged : NULL;
}

static void add_to_value(struct gcs_event *event, enum gcs_value which, int64_t amount) {
    if (amount >= 0)
        gcs_event_set(event, which, gcs_add(gcs_max(gcs_event_get(event, which), 0), amount));
}

static inline int64_t cpu_since(const struct gcs_timeline *timeline, const struct gcs_work *work) {
    int64_t now = gcs_timeline_read(timeline, work->cpu_clock);
    return now < 0 || work->since.cpu < 0 ? GCS_UNKNOWN : gcs_excess(now, work->since.cpu);
}

static inline void start_pause(struct gcs_timeline *timeline, struct gcs_work *work) {
    work->since.elapsed = gcs_timeline_pause(timeline);
    work->since.cpu = gcs_timeline_read(timeline, work->cpu_clock);
}

// Returns its length.
static inline struct gcs_clocks stop_pause(struct gcs_timeline *timeline, struct gcs_work *work) {
    int64_t cpu = cpu_since(timeline, work);
    int64_t elapsed = gcs_excess(gcs_timeline_resume(timeline, cpu), work->since.elapsed);
    return (struct gcs_clocks){cpu, elapsed};
}

static void tell_launcher(struct gcs_recorder *recorder, struct gcs_event *event) {
    struct gcstats *stats = recorder->stats;
    // The one time that recording waits: a forked child is shown only if it records something.
    if (stats->link == GCS_LINK_WHEN_USED) {
        gcs_lock(stats);
        gcs_unlock();
    }
    if (event->type == GCS_EVENT_COLLECTION && recorder->allocation.bytes > 0)
        gcs_event_set(event, GCS_ALLOCATED,
                      gcs_gauge_claim(recorder, GCS_GAUGE_BYTES, GCS_LAUNCHER));
    gcs_send(&stats->channel.stream, event);
    if (event->type != GCS_EVENT_PAUSE)
        gcs_gauges_send(recorder, GCS_LAUNCHER, GCS_UNKNOWN);
}

static inline void record_event(struct gcs_recorder *recorder, struct gcs_event *event) {
    gcs_ledger_add(&recorder->ledger, event);
    if (recorder->stats->link != GCS_NO_LAUNCHER)
        tell_launcher(recorder, event);
}

// For a collection of several pauses, each of which is an event of its own.
static void record_pause(struct gcs_recorder *recorder, struct gcs_work *work) {
    struct gcs_clocks length = stop_pause(&recorder->stats->timeline, work);
    add_to_value(&work->event, GCS_ELAPSED, length.elapsed);
    add_to_value(&work->event, GCS_CPU, length.cpu);
    struct gcs_event pause;
    gcs_event_init(&pause, GCS_EVENT_PAUSE);
    pause.name = work->event.name;
    pause.flags = work->event.flags & GCS_MAJOR;
    gcs_event_set(&pause, GCS_THREAD, recorder->thread);
    gcs_event_set(&pause, GCS_TIME, work->since.elapsed);
    gcs_event_set(&pause, GCS_ELAPSED, length.elapsed);
    gcs_event_set(&pause, GCS_CPU, length.cpu);
    record_event(recorder, &pause);
}

static void log_collection(struct gcstats *stats, struct gcs_event *event) {
    int error = errno;
    int64_t age =
        gcs_excess(gcs_timeline_read(&stats->timeline, GCSTATS_ELAPSED), event->values[GCS_TIME]);
    gcs_event_set(event, GCS_SERIAL, ++stats->logged);
    gcs_event_set(event, GCS_UNIX_TIME, gcs_excess(gcs_unix_now(), age));
    gcs_print_gc_hook(stats->collection_log, NULL, event);
    errno = error;
}

static int abandon(struct gcs_recorder *recorder, struct gcs_work *work) {
    if (work->state == GCS_IDLE)
        return GCSTATS_OK;
    if (is_paused(work))
        gcs_timeline_abandon(&recorder->stats->timeline);
    work->state = GCS_IDLE;
    return gcs_misuse(recorder, GCS_NOT_ENDED);
}

static void start_work(struct gcs_recorder *recorder, struct gcs_work *work,
                       enum gcs_event_type type) {
    gcs_event_init(&work->event, type);
    gcs_event_set(&work->event, GCS_THREAD, recorder->thread);
    work->cpu_clock = GCSTATS_THREAD_CPU;
}

static void set_kind(struct gcs_work *work, const struct gcs_declarations *kinds, int kind) {
    unsigned flags = kinds->flags[kind];
    work->event.name = gcs_name_text(&kinds->names[kind]);
    work->event.flags = (uint16_t)((flags & GCSTATS_MAJOR ? GCS_MAJOR : 0) |
                                   (flags & GCSTATS_COMPACTING ? GCS_COMPACTED : 0));
    if (flags & GCSTATS_PARALLEL)
        work->cpu_clock = GCSTATS_PROCESS_CPU;
}

int gcstats_begin(struct gcstats_recorder *recorder, int kind, const char *cause, unsigned flags,
                  int64_t bytes_in_use) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    if (!self)
        return GCSTATS_MISUSE;
    struct gcs_work *work = &self->brief;
    int status = abandon(self, is_paused(&self->prolonged) ? &self->prolonged : work);
    start_work(self, work, GCS_EVENT_COLLECTION);
    work->event.cause = gcs_text_of(cause);
    gcs_event_set(&work->event, GCS_HEAP_BEFORE, bytes_in_use);
    if (kind >= 0 && kind < self->stats->kinds.count) {
        set_kind(work, &self->stats->kinds, kind);
    } else {
        work->event.name = GCS_TEXT(GCS_OVERFLOW_NAME);
        status = gcs_misuse(self, GCS_UNDECLARED);
    }
    work->event.flags |= flags & GCSTATS_FORCED ? GCS_FORCED : 0;
    work->state = GCS_IN_ONE_PAUSE;
    start_pause(&self->stats->timeline, work);
    gcs_event_set(&work->event, GCS_TIME, work->since.elapsed);
    return status;
}

int gcstats_moved(struct gcstats_recorder *recorder, int64_t copied, int64_t promoted) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    if (!self)
        return GCSTATS_MISUSE;
    struct gcs_work *work = current_collection(self);
    if (!work)
        return gcs_misuse(self, GCS_NOT_BEGUN);
    add_to_value(&work->event, GCS_COPIED, copied);
    add_to_value(&work->event, GCS_PROMOTED, promoted);
    return GCSTATS_OK;
}

// The collection, if it is paused or not as the caller needs. Otherwise NULL, and a misuse.
static struct gcs_work *collection_in_turn(struct gcs_recorder *recorder, bool paused) {
    struct gcs_work *work = recorder ? current_collection(recorder) : NULL;
    if (work && is_paused(work) == paused)
        return work;
    if (recorder)
        gcs_misuse(recorder, work ? GCS_OUT_OF_TURN : GCS_NOT_BEGUN);
    return NULL;
}

int gcstats_resume(struct gcstats_recorder *recorder) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    struct gcs_work *work = collection_in_turn(self, true);
    if (!work)
        return GCSTATS_MISUSE;
    record_pause(self, work);
    int status = GCSTATS_OK;
    if (work == &self->brief) {
        status = abandon(self, &self->prolonged);
        self->prolonged = *work;
        work->state = GCS_IDLE;
    }
    self->prolonged.state = GCS_RESUMED;
    return status;
}

int gcstats_pause(struct gcstats_recorder *recorder) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    struct gcs_work *work = collection_in_turn(self, false);
    if (!work)
        return GCSTATS_MISUSE;
    work->state = GCS_IN_LATER_PAUSE;
    start_pause(&self->stats->timeline, work);
    return GCSTATS_OK;
}

int gcstats_end(struct gcstats_recorder *recorder, int64_t bytes_in_use) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    if (!self)
        return GCSTATS_MISUSE;
    struct gcs_work *work = current_collection(self);
    if (!work)
        return gcs_misuse(self, GCS_NOT_BEGUN);
    struct gcs_event *event = &work->event;
    if (work->state == GCS_IN_ONE_PAUSE) {
        struct gcs_clocks length = stop_pause(&self->stats->timeline, work);
        gcs_event_set(event, GCS_ELAPSED, length.elapsed);
        gcs_event_set(event, GCS_CPU, length.cpu);
        event->flags |= GCS_PAUSED;
    } else if (work->state == GCS_IN_LATER_PAUSE) {
        record_pause(self, work);
    }
    work->state = GCS_IDLE;
    int64_t last_heap = GCS_UNKNOWN; // allocation is counted, not inferred
    gcs_event_set_heap(event, &last_heap, gcs_event_get(event, GCS_HEAP_BEFORE), bytes_in_use);
    if (event->flags & GCS_MAJOR)
        gcs_event_set(event, GCS_LIVE, bytes_in_use);
    record_event(self, event);
    if (self->stats->collection_log)
        log_collection(self->stats, event);
    return GCSTATS_OK;
}

int gcstats_concurrent_begin(struct gcstats_recorder *recorder, const char *name) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    if (!self)
        return GCSTATS_MISUSE;
    struct gcs_work *work = &self->concurrent;
    int status = abandon(self, work);
    start_work(self, work, GCS_EVENT_CONCURRENT);
    work->event.name = gcs_text_of(name);
    work->state = GCS_RESUMED;
    work->since.elapsed = gcs_timeline_read(&self->stats->timeline, GCSTATS_ELAPSED);
    work->since.cpu = gcs_timeline_read(&self->stats->timeline, work->cpu_clock);
    return status;
}

int gcstats_concurrent_end(struct gcstats_recorder *recorder) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    if (!self)
        return GCSTATS_MISUSE;
    struct gcs_work *work = &self->concurrent;
    if (work->state == GCS_IDLE)
        return gcs_misuse(self, GCS_NOT_BEGUN);
    const struct gcs_timeline *timeline = &self->stats->timeline;
    gcs_event_set(&work->event, GCS_CPU, cpu_since(timeline, work));
    gcs_event_set(&work->event, GCS_TIME, work->since.elapsed);
    gcs_event_set(
        &work->event, GCS_ELAPSED,
        gcs_excess(gcs_timeline_read(timeline, GCSTATS_ELAPSED), gcs_max(work->since.elapsed, 0)));
    work->state = GCS_IDLE;
    record_event(self, &work->event);
    return GCSTATS_OK;
}

void gcs_work_close(struct gcs_recorder *recorder) {
    // A program may well end between the pauses of a collection, or beside concurrent work.
    struct gcs_work *work = current_collection(recorder);
    if (work && is_paused(work))
        abandon(recorder, work);
}

void gcs_work_inherit(struct gcs_recorder *recorder) {
    recorder->brief.state = recorder->concurrent.state = GCS_IDLE;
    struct gcs_work *work = &recorder->prolonged;
    if (work->state != GCS_RESUMED)
        work->state = GCS_IDLE;
    gcs_event_set(&work->event, GCS_TIME, recorder->stats->start.elapsed);
    gcs_event_set(&work->event, GCS_ELAPSED, GCS_UNKNOWN);
    gcs_event_set(&work->event, GCS_CPU, GCS_UNKNOWN);
}
