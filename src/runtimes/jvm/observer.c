#include "runtimes/jvm/observer.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/wire.h"
#include "runtimes/jvm/label.h"
#include "runtimes/jvm/raw.h"
#include "runtimes/jvm/roster.h"
#include "runtimes/jvm/tracker.h"
#include "runtimes/sampling.h"
#include "system/memory.h"

#define INTERVAL_PER_THREAD (200 * GCS_MICROSECOND)
#define LONGEST_GAP_IN_CYCLE GCS_SECOND

struct jvm_observer {
    struct observer observer;
    struct jvm_tracker tracker;
    int64_t started;
    uintptr_t roster;
    size_t thread_count;
    struct jvm_reading last; // polled, or from the VM's death
    bool died;
};

static struct jvm_reading reading_of(const struct gcs_event *raw) {
    return (struct jvm_reading){
        .time = gcs_event_get(raw, GCS_TIME),
        .cpu = gcs_event_get(raw, GCS_CPU),
        .allocated = gcs_event_get(raw, GCS_ALLOCATED),
        .used = gcs_event_get(raw, GCS_HEAP_AFTER),
        .old = gcs_event_get(raw, GCS_PROMOTED),
        .committed = gcs_event_get(raw, GCS_COMMITTED),
    };
}

static void decode_line(struct jvm_tracker *tracker, const struct gcs_event *raw) {
    char line[GCS_WIRE_TEXT_MAX + 1];
    if (raw->name.length == 0 || raw->name.length >= sizeof line)
        return;
    memcpy(line, raw->name.bytes, raw->name.length);
    line[raw->name.length] = '\n';
    struct jvm_notice notice = jvm_read_notice(line);
    // What Shenandoah puts in brackets is not a cause.
    if (tracker->collector == JVM_SHENANDOAH)
        notice.cause = raw->cause;
    struct jvm_reading reading = reading_of(raw);
    reading.time = notice.time;
    jvm_track_notice(tracker, &notice, reading);
}

static void decode_pause(struct jvm_tracker *tracker, const struct gcs_event *raw) {
    struct jvm_notice notice = jvm_blank_notice(JVM_ABOUT_PAUSE);
    int64_t kind = gcs_event_get(raw, GCS_AMOUNT);
    notice.is_end = raw->subject == JVM_RAW_PAUSE_END;
    notice.kind = kind > 0 && kind < JVM_KIND_COUNT ? (enum jvm_kind)kind : JVM_NO_KIND;
    notice.cause = raw->cause;
    jvm_track_notice(tracker, &notice, reading_of(raw));
}

static void own_up_to_silence(struct jvm_observer *jvm) {
    struct gcs_stream *stream = jvm->tracker.stream;
    if (!jvm->roster) {
        gcs_send_unobserved(stream, "it turned off the VM's logging, which gcstats listens to");
        return;
    }
    gcs_send_note(stream, "Collections after the VM's logging was turned off are missing.");
    JVM_LABEL(stream, GCS_LOWER_BOUND, GCS_COLLECTIONS_COUNT, GCS_COLLECTIONS_FORCED,
              GCS_PAUSES_COUNT, GCS_PAUSES_TOTAL, GCS_PAUSES_MAX, GCS_GC_ELAPSED, GCS_GC_CPU,
              GCS_BYTES_COLLECTED, GCS_BYTES_PROMOTED, GCS_BYTES_MAX_HEAP, GCS_BYTES_MAX_LIVE,
              GCS_BYTES_PEAK_MEMORY);
}

static void decode(struct observer *observer, const struct gcs_event *raw) {
    struct jvm_observer *jvm = (struct jvm_observer *)observer;
    int64_t amount = gcs_max(gcs_event_get(raw, GCS_AMOUNT), 0);
    switch (raw->subject) {
    case JVM_RAW_COLLECTOR:
        if (amount < JVM_COLLECTOR_COUNT)
            jvm_track_collector(&jvm->tracker, (enum jvm_collector)amount);
        break;
    case JVM_RAW_ROSTER:
        jvm->roster = (uintptr_t)amount;
        break;
    case JVM_RAW_LINE:
        decode_line(&jvm->tracker, raw);
        break;
    case JVM_RAW_PAUSE_START:
    case JVM_RAW_PAUSE_END:
        decode_pause(&jvm->tracker, raw);
        break;
    case JVM_RAW_LAST:
        jvm->last = reading_of(raw);
        jvm->died = true;
        break;
    case JVM_RAW_SILENCED:
        if (!jvm->died)
            own_up_to_silence(jvm);
        break;
    default:
        break;
    }
}

static void read_roster(struct jvm_observer *jvm) {
    if (!jvm->roster || jvm->died)
        return;
    int64_t allocated = jvm_roster_read(jvm->observer.pid, jvm->roster, &jvm->thread_count);
    if (allocated >= 0) {
        jvm->last.allocated = allocated;
        jvm->last.time = gcs_now();
    }
}

// It grows with the threads, to keep polling to a small part of a core.
static int64_t poll_interval(const struct jvm_observer *jvm) {
    int64_t interval = sampling_interval(COARSE_SAMPLING, jvm->started);
    while (interval < (int64_t)jvm->thread_count * INTERVAL_PER_THREAD)
        interval *= 2;
    return interval;
}

static int64_t poll_jvm(struct observer *observer) {
    struct jvm_observer *jvm = (struct jvm_observer *)observer;
    read_roster(jvm);
    jvm_track_silence(&jvm->tracker, gcs_now() - LONGEST_GAP_IN_CYCLE);
    return poll_interval(jvm);
}

static void finish(struct observer *observer, bool ended) {
    struct jvm_observer *jvm = (struct jvm_observer *)observer;
    if (!ended)
        read_roster(jvm);
    jvm_track_tail(&jvm->tracker, jvm->last);
    if (jvm->died)
        gcs_send_mark(jvm->tracker.stream, GCS_EVENT_FINISHED);
    free(jvm);
}

struct observer *jvm_accompany(const struct target *target) {
    if (target->attachment >= 0)
        close(target->attachment);
    struct jvm_observer *jvm = allocate(1, sizeof *jvm);
    jvm->observer = (struct observer){.poll = poll_jvm, .decode = decode, .finish = finish};
    jvm->started = gcs_now();
    jvm->last = JVM_NO_READING;
    jvm_track_start(&jvm->tracker, target->stream);
    return &jvm->observer;
}
