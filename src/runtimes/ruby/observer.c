#include "runtimes/ruby/observer.h"

#include <stdlib.h>
#include <unistd.h>

#include "runtimes/ruby/collection.h"
#include "runtimes/ruby/reading.h"
#include "system/memory.h"

struct reading {
    unsigned flags;
    int64_t time, cpu, serial;
    int64_t allocated, collected, malloc_bytes;
    int64_t in_use, committed, live_slots, free_slots;
};

struct pause {
    enum { NO_PAUSE, IN_STEP, AFTER_STEP } stage;
    struct reading first, edge; // `edge` is where a step last began or ended
    int64_t elapsed, cpu;       // unknown until a step has ended
    bool starts_collection;
};

struct collection {
    bool open;
    unsigned flags;
    char cause[32];
    size_t cause_length;
    struct reading before;
    int64_t unix_time;
    int64_t elapsed, cpu; // unknown without a pause
    int64_t marked_at;    // the total allocated when marking ended, or unknown
};

struct ruby_observer {
    struct observer observer;
    struct gcs_stream *stream;
    struct pause pause;
    struct collection collection;
    struct reading latest;
    bool has_reading;
    int64_t allocated_sent, collected_sent;
    int64_t most_in_use, most_committed, most_slop;
    bool saw_end;
};

static bool is_collecting(const struct reading *reading) {
    return reading->flags & (RUBY_MARKING | RUBY_SWEEPING);
}

// How far a total has moved past what was sent of it.
static int64_t take_growth(int64_t *sent, int64_t total) {
    int64_t growth = gcs_excess(total, *sent);
    *sent += growth;
    return growth;
}

// Ruby also stops to run finalizers, with no collection under way. That is not GC time.
static void close_pause(struct ruby_observer *self) {
    struct pause *pause = &self->pause;
    struct collection *collection = &self->collection;
    bool counts = pause->stage != NO_PAUSE && pause->elapsed >= 0 &&
                  (pause->starts_collection || is_collecting(&pause->first));
    pause->stage = NO_PAUSE;
    if (!counts)
        return;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_PAUSE);
    // A forked child may be finishing a collection that counts as its parent's.
    if (collection->open) {
        event.name = gcs_text_of(ruby_kind(collection->flags));
        event.flags = collection->flags & GCS_MAJOR;
        gcs_accumulate(&collection->elapsed, pause->elapsed);
        gcs_accumulate(&collection->cpu, pause->cpu);
    }
    gcs_event_set(&event, GCS_TIME, pause->first.time);
    gcs_event_set(&event, GCS_ELAPSED, pause->elapsed);
    gcs_event_set(&event, GCS_CPU, pause->cpu);
    gcs_send(self->stream, &event);
}

static void send_peaks_and_malloc(const struct ruby_observer *self) {
    gcs_send_figure(self->stream, GCS_BYTES_MAX_HEAP, self->most_in_use, 0);
    gcs_send_figure(self->stream, GCS_BYTES_PEAK_MEMORY, self->most_committed, 0);
    gcs_send_figure(self->stream, GCS_BYTES_MAX_SLOP, self->most_slop, 0);
    gcs_send_figure(self->stream, GCS_BYTES_MALLOC, self->latest.malloc_bytes, GCS_TOTAL);
}

static void admit_untimed_work(const struct ruby_observer *self) {
    static const enum gcs_field timed[] = {GCS_GC_CPU, GCS_GC_ELAPSED, GCS_PAUSES_COUNT,
                                           GCS_PAUSES_TOTAL, GCS_PAUSES_MAX};
    gcs_send_accuracies(self->stream, timed, GCS_COUNT_OF(timed), GCS_LOWER_BOUND);
}

static void set_outcome(struct ruby_observer *self, struct gcs_event *event,
                        const struct reading *after) {
    const struct collection *collection = &self->collection;
    event->flags |= after->flags & GCS_COMPACTED;
    gcs_event_set(event, GCS_COLLECTED, take_growth(&self->collected_sent, after->collected));
    gcs_event_set(event, GCS_HEAP_AFTER, after->in_use);
    gcs_event_set(event, GCS_COMMITTED, after->committed);
    gcs_event_set(event, GCS_LIVE_SLOTS_AFTER, after->live_slots);
    gcs_event_set(event, GCS_FREE_SLOTS_AFTER, after->free_slots);
    // What was allocated during a lazy sweep is in use, but has survived nothing.
    if (collection->flags & GCS_MAJOR)
        gcs_event_set(
            event, GCS_LIVE,
            gcs_excess(after->in_use, gcs_excess(after->allocated, collection->marked_at)));
}

// `after` is NULL if the end of its sweep was not seen.
static void close_collection(struct ruby_observer *self, const struct reading *after) {
    struct collection *collection = &self->collection;
    if (!collection->open)
        return;
    collection->open = false;
    const struct reading *before = &collection->before;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.flags = (uint16_t)collection->flags;
    event.name = gcs_text_of(ruby_kind(collection->flags));
    event.cause = (struct gcs_text){collection->cause, collection->cause_length};
    gcs_event_set(&event, GCS_TIME, before->time);
    gcs_event_set(&event, GCS_UNIX_TIME, collection->unix_time);
    gcs_event_set(&event, GCS_SERIAL, before->serial);
    gcs_event_set(&event, GCS_ELAPSED, collection->elapsed);
    gcs_event_set(&event, GCS_CPU, collection->cpu);
    gcs_event_set(&event, GCS_ALLOCATED, take_growth(&self->allocated_sent, before->allocated));
    gcs_event_set(&event, GCS_HEAP_BEFORE, before->in_use);
    gcs_event_set(&event, GCS_LIVE_SLOTS_BEFORE, before->live_slots);
    gcs_event_set(&event, GCS_FREE_SLOTS_BEFORE, before->free_slots);
    if (after)
        set_outcome(self, &event, after);
    gcs_send(self->stream, &event);
    send_peaks_and_malloc(self);
}

static void open_collection(struct ruby_observer *self, const struct reading *found,
                            const struct gcs_event *raw) {
    struct pause *pause = &self->pause;
    if (pause->stage != IN_STEP || pause->starts_collection)
        close_pause(self);
    close_collection(self, NULL);
    if (pause->stage != IN_STEP) {
        admit_untimed_work(self);
        gcs_send_note(self->stream, "GC.measure_total_time was off, or Ractors hid the collector, "
                                    "so not every pause was timed.");
    }
    pause->starts_collection = true;
    struct collection *collection = &self->collection;
    *collection = (struct collection){
        .open = true,
        .flags = raw->flags & (GCS_MAJOR | GCS_FORCED | GCS_IMMEDIATE_SWEEP),
        .before = pause->stage == IN_STEP ? pause->first : *found,
        .elapsed = GCS_UNKNOWN,
        .cpu = GCS_UNKNOWN,
        .marked_at = GCS_UNKNOWN,
    };
    collection->before.serial = found->serial;
    collection->unix_time =
        gcs_event_get(raw, GCS_UNIX_TIME) - gcs_excess(found->time, collection->before.time);
    if (raw->cause.length > 0 && raw->cause.length <= sizeof collection->cause) {
        collection->cause_length = raw->cause.length;
        memcpy(collection->cause, raw->cause.bytes, raw->cause.length);
    }
}

// Whether the program has not run since the last step ended.
static bool continues_pause(const struct pause *pause, const struct reading *reading) {
    return pause->stage == AFTER_STEP && reading->serial == pause->edge.serial &&
           reading->allocated == pause->edge.allocated;
}

static void begin_pause(struct ruby_observer *self, const struct reading *reading) {
    close_pause(self);
    self->pause = (struct pause){.stage = IN_STEP,
                                 .first = *reading,
                                 .edge = *reading,
                                 .elapsed = GCS_UNKNOWN,
                                 .cpu = GCS_UNKNOWN};
}

static void begin_step(struct ruby_observer *self, const struct reading *reading) {
    if (!continues_pause(&self->pause, reading)) {
        begin_pause(self, reading);
        return;
    }
    self->pause.stage = IN_STEP;
    self->pause.edge = *reading;
}

static void end_step(struct ruby_observer *self, const struct reading *reading) {
    struct pause *pause = &self->pause;
    if (pause->stage != IN_STEP && !continues_pause(pause, reading))
        return;
    gcs_accumulate(&pause->elapsed, gcs_excess(reading->time, pause->edge.time));
    if (reading->cpu >= 0 && pause->edge.cpu >= 0)
        gcs_accumulate(&pause->cpu, gcs_excess(reading->cpu, pause->edge.cpu));
    pause->stage = AFTER_STEP;
    pause->edge = *reading;
    if (!(reading->flags & RUBY_MARKING) && self->collection.marked_at < 0)
        self->collection.marked_at = reading->allocated;
    if (!is_collecting(reading)) {
        close_pause(self);
        close_collection(self, reading);
    }
}

// Another Ractor may be in the middle of a step.
static void enter_phase(struct ruby_observer *self, enum gcs_phase phase,
                        const struct reading *reading) {
    if (self->pause.stage == AFTER_STEP)
        close_pause(self);
    gcs_send_phase(self->stream, phase, reading->time, reading->cpu);
}

static int64_t count_in(const struct gcs_event *raw, enum gcs_value which) {
    return gcs_max(gcs_event_get(raw, which), 0);
}

static const struct reading *take_reading(struct ruby_observer *self, const struct gcs_event *raw) {
    struct reading *reading = &self->latest;
    *reading = (struct reading){
        .flags = raw->flags,
        .time = count_in(raw, GCS_TIME),
        .cpu = gcs_event_get(raw, GCS_CPU),
        .serial = count_in(raw, GCS_SERIAL),
        .allocated = count_in(raw, GCS_ALLOCATED),
        .collected = count_in(raw, GCS_COLLECTED),
        .malloc_bytes = count_in(raw, GCS_AMOUNT),
        .in_use = count_in(raw, GCS_HEAP_AFTER),
        .committed = gcs_event_get(raw, GCS_COMMITTED),
        .live_slots = gcs_event_get(raw, GCS_LIVE_SLOTS_AFTER),
        .free_slots = gcs_event_get(raw, GCS_FREE_SLOTS_AFTER),
    };
    self->has_reading = true;
    self->most_in_use = gcs_max(self->most_in_use, reading->in_use);
    self->most_committed = gcs_max(self->most_committed, reading->committed);
    if (reading->committed >= 0)
        self->most_slop = gcs_max(self->most_slop, gcs_excess(reading->committed, reading->in_use));
    return reading;
}

static void decode(struct observer *observer, const struct gcs_event *raw) {
    struct ruby_observer *self = (struct ruby_observer *)observer;
    const struct reading *reading = take_reading(self, raw);
    switch (raw->subject) {
    case RUBY_PAUSE_BEGINS:
        begin_pause(self, reading);
        break;
    case RUBY_STEP_BEGINS:
        begin_step(self, reading);
        break;
    case RUBY_STEP_ENDS:
        end_step(self, reading);
        break;
    case RUBY_COLLECTION_FOUND:
        open_collection(self, reading, raw);
        break;
    case RUBY_SCRIPT_STARTS:
        enter_phase(self, GCS_PHASE_MUT, reading);
        break;
    case RUBY_SCRIPT_ENDS:
        enter_phase(self, GCS_PHASE_EXIT, reading);
        self->saw_end = true;
        break;
    case RUBY_LEAVES:
    case RUBY_STAYS:
        self->saw_end = raw->subject == RUBY_LEAVES;
        break;
    default:
        break;
    }
}

static void send_remainder(struct ruby_observer *self) {
    const struct reading *last = &self->latest;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, last->time);
    gcs_event_set(&event, GCS_ALLOCATED, take_growth(&self->allocated_sent, last->allocated));
    gcs_event_set(&event, GCS_COLLECTED, take_growth(&self->collected_sent, last->collected));
    gcs_event_set(&event, GCS_HEAP_AFTER, last->in_use);
    gcs_send(self->stream, &event);
    send_peaks_and_malloc(self);
}

static void finish(struct observer *observer, bool ended) {
    (void)ended;
    struct ruby_observer *self = (struct ruby_observer *)observer;
    if (self->pause.stage == IN_STEP)
        admit_untimed_work(self);
    close_pause(self);
    close_collection(self, NULL);
    if (self->has_reading)
        send_remainder(self);
    if (self->saw_end)
        gcs_send_mark(self->stream, GCS_EVENT_FINISHED);
    free(self);
}

struct observer *ruby_accompany(const struct target *target) {
    if (target->attachment >= 0)
        close(target->attachment);
    struct ruby_observer *self = allocate(1, sizeof *self);
    self->observer = (struct observer){.decode = decode, .finish = finish};
    self->stream = target->stream;
    self->most_committed = self->most_slop = GCS_UNKNOWN;
    return &self->observer;
}
