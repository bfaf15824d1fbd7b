#include "runtimes/jvm/tracker.h"

#include <stdio.h>

#include "runtimes/jvm/label.h"

static int64_t growth(int64_t from, int64_t to) {
    return from < 0 || to < 0 ? GCS_UNKNOWN : gcs_excess(to, from);
}

static bool has_cycles(const struct jvm_tracker *tracker) {
    return tracker->collector == JVM_ZGC || tracker->collector == JVM_SHENANDOAH;
}

void jvm_track_start(struct jvm_tracker *tracker, struct gcs_stream *stream) {
    *tracker = (struct jvm_tracker){
        .stream = stream, .interrupted_id = GCS_UNKNOWN, .cycles[0].id = GCS_UNKNOWN};
}

void jvm_track_collector(struct jvm_tracker *tracker, enum jvm_collector collector) {
    struct gcs_stream *stream = tracker->stream;
    tracker->collector = collector;
    gcs_send_detail(stream, GCS_DETAIL_COLLECTOR, jvm_collector_name(collector));
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    if (has_cycles(tracker)) {
        gcs_send_accuracy(stream, GCS_BYTES_COLLECTED, GCS_ESTIMATE);
        gcs_send_accuracy(stream, GCS_BYTES_MAX_HEAP, GCS_LOWER_BOUND);
    }
}

static void open_episode(struct jvm_episode *episode, const struct jvm_notice *notice,
                         struct jvm_reading reading) {
    *episode = (struct jvm_episode){.is_open = true,
                                    .id = notice->id,
                                    .kind = notice->kind,
                                    .start = reading,
                                    .latest = reading,
                                    .paused = GCS_UNKNOWN,
                                    .paused_cpu = GCS_UNKNOWN};
    if (notice->cause.length > 0)
        snprintf(episode->cause, sizeof episode->cause, "%.*s", (int)notice->cause.length,
                 notice->cause.bytes);
}

static void set_allocated(struct jvm_tracker *tracker, struct gcs_event *event, int64_t total) {
    gcs_event_set(event, GCS_ALLOCATED, growth(tracker->allocated, total));
    tracker->allocated = gcs_max(tracker->allocated, total);
}

// The program allocates throughout a cycle, so what was freed is whatever it has allocated and
// the heap no longer holds.
static void set_collected_by_cycle(struct jvm_tracker *tracker, struct gcs_event *event,
                                   struct jvm_reading end) {
    int64_t total = growth(end.used, end.allocated);
    gcs_event_set(event, GCS_COLLECTED, growth(tracker->collected, total));
    tracker->collected = gcs_max(tracker->collected, total);
}

static void name_collection(struct jvm_tracker *tracker, struct gcs_event *event,
                            struct gcs_text cause, int64_t id) {
    jvm_set_cause(event, cause);
    gcs_event_set(event, GCS_SERIAL, id);
    if (cause.length == 0)
        gcs_send_accuracy(tracker->stream, GCS_COLLECTIONS_FORCED, GCS_ABSENT);
}

// Without a reading, there are still the whole megabytes that the line gives.
static void fall_back_on_line(struct jvm_tracker *tracker, const struct jvm_notice *notice,
                              struct jvm_reading *start, struct jvm_reading *end) {
    if (end->used >= 0 || notice->after < 0)
        return;
    start->used = notice->before;
    end->used = notice->after;
    end->committed = notice->committed;
    JVM_LABEL(tracker->stream, GCS_COARSE, GCS_BYTES_MAX_LIVE, GCS_BYTES_PEAK_MEMORY);
    if (!has_cycles(tracker))
        JVM_LABEL(tracker->stream, GCS_COARSE, GCS_BYTES_COLLECTED, GCS_BYTES_MAX_HEAP);
}

static void end_cycle(struct jvm_tracker *tracker, struct jvm_episode *cycle) {
    if (!cycle->is_open)
        return;
    cycle->is_open = false;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    jvm_set_kind(&event, cycle->kind);
    name_collection(tracker, &event, gcs_text_of(cycle->cause), cycle->id);
    gcs_event_set(&event, GCS_TIME, cycle->start.time);
    gcs_event_set(&event, GCS_ELAPSED, cycle->paused);
    gcs_event_set(&event, GCS_CPU, cycle->paused_cpu);
    gcs_event_set(&event, GCS_HEAP_BEFORE, cycle->start.used);
    gcs_event_set(&event, GCS_HEAP_AFTER, cycle->latest.used);
    gcs_event_set(&event, GCS_COMMITTED, cycle->latest.committed);
    set_allocated(tracker, &event, cycle->latest.allocated);
    set_collected_by_cycle(tracker, &event, cycle->latest);
    gcs_send(tracker->stream, &event);
}

static struct jvm_episode *cycle_with_id(struct jvm_tracker *tracker, int64_t id) {
    for (size_t i = 0; i < GCS_COUNT_OF(tracker->cycles); i++)
        if (tracker->cycles[i].is_open && tracker->cycles[i].id == id)
            return &tracker->cycles[i];
    return NULL;
}

static void track_zgc_cycle(struct jvm_tracker *tracker, const struct jvm_notice *notice,
                            struct jvm_reading reading) {
    struct jvm_episode *cycle = &tracker->cycles[notice->kind == JVM_MINOR];
    if (notice->aborted) {
        cycle->is_open = false;
    } else if (notice->after < 0) {
        open_episode(cycle, notice, reading);
    } else {
        fall_back_on_line(tracker, notice, &cycle->start, &reading);
        cycle->latest = reading;
        end_cycle(tracker, cycle);
    }
}

// Each new id is a collection: one pause, or else a cycle.
static void track_shenandoah_cycle(struct jvm_tracker *tracker, const struct jvm_notice *notice,
                                   struct jvm_reading reading) {
    struct jvm_episode *cycle = &tracker->cycles[0];
    if (notice->id != cycle->id) {
        end_cycle(tracker, cycle);
        open_episode(cycle, notice, reading);
        cycle->kind = JVM_CYCLE;
        cycle->is_open = !jvm_is_paused_collection(notice->kind);
    }
    struct jvm_reading start = reading;
    fall_back_on_line(tracker, notice, &start, &reading);
    if (cycle->start.used < 0)
        cycle->start.used = start.used;
    if (reading.used >= 0)
        cycle->latest = reading;
}

static void add_to_cycle(struct jvm_episode *cycle, struct gcs_event *pause) {
    jvm_set_kind(pause, cycle->kind);
    cycle->paused = gcs_add(gcs_max(cycle->paused, 0), pause->values[GCS_ELAPSED]);
    if (gcs_event_has(pause, GCS_CPU))
        cycle->paused_cpu = gcs_add(gcs_max(cycle->paused_cpu, 0), pause->values[GCS_CPU]);
}

// A full or mixed collection frees old data too, which hides what it adds to it.
static void set_promoted(struct jvm_tracker *tracker, struct gcs_event *event, enum jvm_kind kind,
                         int64_t old_growth) {
    if (kind == JVM_YOUNG)
        gcs_event_set(event, GCS_PROMOTED, old_growth);
    if (kind == JVM_MIXED || (kind == JVM_YOUNG && old_growth < 0))
        gcs_send_accuracy(tracker->stream, GCS_BYTES_PROMOTED, GCS_LOWER_BOUND);
}

static void end_pause(struct jvm_tracker *tracker, const struct jvm_notice *notice,
                      struct jvm_reading end) {
    struct jvm_reading start = tracker->pause.is_open ? tracker->pause.start : JVM_NO_READING;
    tracker->pause.is_open = false;
    int64_t elapsed = notice->elapsed >= 0 ? notice->elapsed : growth(start.time, end.time);
    if (elapsed < 0)
        return;
    fall_back_on_line(tracker, notice, &start, &end);
    bool is_collection = jvm_is_paused_collection(notice->kind);
    struct gcs_event event;
    gcs_event_init(&event, is_collection ? GCS_EVENT_COLLECTION : GCS_EVENT_PAUSE);
    jvm_set_kind(&event, notice->kind);
    gcs_event_set(&event, GCS_TIME, growth(elapsed, end.time));
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_event_set(&event, GCS_CPU, growth(start.cpu, end.cpu));
    gcs_event_set(&event, GCS_HEAP_BEFORE, start.used);
    gcs_event_set(&event, GCS_HEAP_AFTER, end.used);
    gcs_event_set(&event, GCS_COMMITTED, gcs_max(start.committed, end.committed));
    if (!has_cycles(tracker))
        gcs_event_set(&event, GCS_COLLECTED, growth(end.used, start.used));
    else if (is_collection)
        set_collected_by_cycle(tracker, &event, end);
    struct jvm_episode *cycle = cycle_with_id(tracker, notice->id);
    if (is_collection) {
        event.flags |= GCS_PAUSED;
        name_collection(tracker, &event, notice->cause, notice->id);
        set_allocated(tracker, &event, gcs_max(start.allocated, end.allocated));
        set_promoted(tracker, &event, notice->kind, growth(start.old, end.old));
        gcs_event_set(&event, GCS_LIVE, notice->kind == JVM_FULL ? end.used : GCS_UNKNOWN);
    } else if (cycle) {
        add_to_cycle(cycle, &event);
    }
    gcs_send(tracker->stream, &event);
}

// Up to JDK 12, Serial starts a full collection inside the young one that called for it.
static void start_pause(struct jvm_tracker *tracker, const struct jvm_notice *notice,
                        struct jvm_reading reading) {
    struct jvm_episode outer = tracker->pause;
    if (outer.is_open && outer.id == notice->id && tracker->collector == JVM_ZGC)
        return; // a step in one of ZGC's pauses
    if (outer.is_open && jvm_is_paused_collection(outer.kind)) {
        struct jvm_notice early_end = *notice;
        early_end.id = tracker->interrupted_id = outer.id;
        early_end.kind = outer.kind;
        early_end.cause = gcs_text_of(outer.cause);
        end_pause(tracker, &early_end, reading);
    }
    open_episode(&tracker->pause, notice, reading);
}

static void send_concurrent_phase(struct jvm_tracker *tracker, const struct jvm_notice *notice) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_CONCURRENT);
    event.name = notice->phase;
    gcs_event_set(&event, GCS_TIME, growth(notice->elapsed, notice->time));
    gcs_event_set(&event, GCS_ELAPSED, notice->elapsed);
    gcs_send(tracker->stream, &event);
}

static void send_stall(struct gcs_stream *stream, int64_t elapsed) {
    gcs_send_figure(stream, GCS_STALLS_COUNT, 1, 0);
    gcs_send_figure(stream, GCS_STALLS_TOTAL, elapsed, 0);
    gcs_send_figure(stream, GCS_STALLS_MAX, elapsed, 0);
}

void jvm_track_notice(struct jvm_tracker *tracker, const struct jvm_notice *notice,
                      struct jvm_reading reading) {
    if (tracker->collector == JVM_SHENANDOAH && notice->id >= 0 &&
        notice->subject != JVM_ABOUT_NOTHING)
        track_shenandoah_cycle(tracker, notice, reading);
    tracker->last_line_time = reading.time;
    switch (notice->subject) {
    case JVM_ABOUT_PAUSE:
        if (!notice->is_end)
            start_pause(tracker, notice, reading);
        else if (notice->id < 0 || notice->id != tracker->interrupted_id)
            end_pause(tracker, notice, reading);
        break;
    case JVM_ABOUT_CYCLE:
        track_zgc_cycle(tracker, notice, reading);
        break;
    case JVM_ABOUT_CONCURRENT_PHASE:
        tracker->in_concurrent_phase = !notice->is_end;
        if (notice->is_end)
            send_concurrent_phase(tracker, notice);
        break;
    case JVM_ABOUT_STALL:
        if (notice->is_end)
            send_stall(tracker->stream, notice->elapsed);
        break;
    case JVM_ABOUT_DROPPED_LINES:
        gcs_send_amount(tracker->stream, GCS_EVENT_LOST, notice->dropped);
        break;
    case JVM_ABOUT_NOTHING:
        break;
    }
}

void jvm_track_silence(struct jvm_tracker *tracker, int64_t since) {
    bool is_busy = tracker->pause.is_open || tracker->in_concurrent_phase;
    if (tracker->collector == JVM_SHENANDOAH && !is_busy && tracker->last_line_time < since)
        end_cycle(tracker, &tracker->cycles[0]);
}

void jvm_track_tail(struct jvm_tracker *tracker, struct jvm_reading reading) {
    if (tracker->collector == JVM_SHENANDOAH)
        end_cycle(tracker, &tracker->cycles[0]);
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, reading.time);
    gcs_event_set(&event, GCS_HEAP_AFTER, reading.used);
    gcs_event_set(&event, GCS_COMMITTED, reading.committed);
    set_allocated(tracker, &event, reading.allocated);
    gcs_send(tracker->stream, &event);
}
