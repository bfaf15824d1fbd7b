// Allocation, peaks, counters and misuses: numbers that may change too often to be events.
#include "library/state.h"

static const enum gcs_field peak_fields[] = {
    [GCSTATS_LIVE] = GCS_BYTES_MAX_LIVE,      [GCSTATS_HEAP] = GCS_BYTES_MAX_HEAP,
    [GCSTATS_STACK] = GCS_BYTES_MAX_STACK,    [GCSTATS_SLOP] = GCS_BYTES_MAX_SLOP,
    [GCSTATS_MEMORY] = GCS_BYTES_PEAK_MEMORY,
};

static const char *const misuse_notes[GCS_MISUSE_COUNT] = {
    [GCS_NOT_BEGUN] = "libgcstats ignored a call about work that had not begun.",
    [GCS_NOT_ENDED] = "libgcstats left out work that was begun and never ended.",
    [GCS_OUT_OF_TURN] = "libgcstats ignored a pause or a resumption that came out of turn.",
    [GCS_UNDECLARED] = "libgcstats was given a kind, counter or peak that was not declared.",
};

static uint64_t gauge_reading(struct gcs_recorder *recorder, int gauge) {
    return atomic_load_explicit(gcs_gauge(recorder, gauge), memory_order_relaxed);
}

static void raise_gauge(struct gcs_recorder *recorder, int gauge, uint64_t reading) {
    if (reading > gauge_reading(recorder, gauge))
        atomic_store_explicit(gcs_gauge(recorder, gauge), reading, memory_order_relaxed);
}

int gcs_misuse(struct gcs_recorder *recorder, enum gcs_misuse misuse) {
    gcstats_add_(gcs_gauge(recorder, GCS_GAUGE_MISUSES + (int)misuse), 1);
    return GCSTATS_MISUSE;
}

int gcstats_peak(struct gcstats_recorder *recorder, enum gcstats_peak peak, int64_t bytes) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    if (!self)
        return GCSTATS_MISUSE;
    if ((size_t)peak >= GCS_COUNT_OF(peak_fields))
        return gcs_misuse(self, GCS_UNDECLARED);
    if (bytes >= 0)
        raise_gauge(self, GCS_GAUGE_PEAKS + (int)peak, (uint64_t)bytes + 1);
    return GCSTATS_OK;
}

int gcstats_count(struct gcstats_recorder *recorder, int counter, int64_t amount) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    if (!self)
        return GCSTATS_MISUSE;
    if (counter < 0 || counter >= self->stats->counters.count)
        return gcs_misuse(self, GCS_UNDECLARED);
    int gauge = GCS_GAUGE_COUNTERS + counter;
    if (amount > 0)
        raise_gauge(self, gauge, (uint64_t)gcs_add((int64_t)gauge_reading(self, gauge), amount));
    return GCSTATS_OK;
}

int64_t gcs_gauge_claim(struct gcs_recorder *recorder, int gauge,
                        enum gcs_destination destination) {
    atomic_ullong *passed_on = &recorder->passed_on[destination][gauge];
    unsigned long long before = atomic_load_explicit(passed_on, memory_order_relaxed);
    unsigned long long reading = gauge_reading(recorder, gauge);
    // A thread that exits the process claims for the others, while they may still be recording.
    while (reading > before)
        if (atomic_compare_exchange_weak(passed_on, &before, reading))
            return reading - before > INT64_MAX ? INT64_MAX : (int64_t)(reading - before);
    return 0;
}

static void describe_gain(struct gcs_event *event, struct gcs_recorder *recorder, int gauge,
                          int64_t gain) {
    gcs_event_init(event, GCS_EVENT_COUNTER);
    gcs_event_set(event, GCS_THREAD, recorder->thread);
    gcs_event_set(event, gauge == GCS_GAUGE_BYTES ? GCS_ALLOCATED : GCS_AMOUNT, gain);
    if (gauge == GCS_GAUGE_BYTES) {
        event->type = GCS_EVENT_SAMPLE;
    } else if (gauge == GCS_GAUGE_CHUNKS) {
        event->name = GCS_TEXT(GCS_COUNTER_CHUNKS);
    } else if (gauge < GCS_GAUGE_MISUSES) {
        event->type = GCS_EVENT_FIGURE;
        event->subject = (uint8_t)peak_fields[gauge - GCS_GAUGE_PEAKS];
        gcs_event_set(event, GCS_AMOUNT, (int64_t)(gauge_reading(recorder, gauge) - 1));
    } else if (gauge < GCS_GAUGE_COUNTERS) {
        event->name = GCS_TEXT("libgcstats_misuses");
    } else {
        event->name = gcs_name_text(&recorder->stats->counters.names[gauge - GCS_GAUGE_COUNTERS]);
    }
}

void gcs_gauges_send(struct gcs_recorder *recorder, enum gcs_destination destination,
                     int64_t time) {
    struct gcs_stream *stream = gcs_stream_to(recorder->stats, destination);
    int count = GCS_GAUGE_COUNTERS + recorder->stats->counters.count;
    for (int gauge = 0; gauge < count; gauge++) {
        int64_t gain = gcs_gauge_claim(recorder, gauge, destination);
        if (gain == 0)
            continue;
        struct gcs_event event;
        describe_gain(&event, recorder, gauge, gain);
        if (event.type == GCS_EVENT_SAMPLE)
            gcs_event_set(&event, GCS_TIME, time);
        gcs_send(stream, &event);
        if (gauge >= GCS_GAUGE_MISUSES && gauge < GCS_GAUGE_COUNTERS)
            gcs_send_note(stream, misuse_notes[gauge - GCS_GAUGE_MISUSES]);
    }
}

bool gcs_gauges_are_zero(struct gcs_recorder *recorder) {
    for (int gauge = 0; gauge < GCS_GAUGE_COUNT; gauge++)
        if (gauge_reading(recorder, gauge) > 0)
            return false;
    return true;
}

void gcs_gauges_clear(struct gcs_recorder *recorder) {
    for (int gauge = 0; gauge < GCS_GAUGE_COUNT; gauge++) {
        atomic_init(gcs_gauge(recorder, gauge), 0);
        for (size_t destination = 0; destination < GCS_DESTINATION_COUNT; destination++)
            atomic_init(&recorder->passed_on[destination][gauge], 0);
    }
}
