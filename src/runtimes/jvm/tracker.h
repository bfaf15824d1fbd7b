// Turns the starts and ends that the probe sees into pauses and collections.
#ifndef RUNTIMES_JVM_TRACKER_H
#define RUNTIMES_JVM_TRACKER_H

#include "core/stream.h"
#include "runtimes/jvm/notice.h"

// The VM at one moment. Any of it may be GCS_UNKNOWN.
struct jvm_reading {
    int64_t time, cpu, allocated, used, old, committed;
};

#define JVM_NO_READING                                                                             \
    ((struct jvm_reading){GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN,         \
                          GCS_UNKNOWN})

// A pause or a cycle that has begun.
struct jvm_episode {
    bool is_open;
    int64_t id;
    enum jvm_kind kind;
    char cause[64];
    struct jvm_reading start;
    // For a cycle: the latest reading, and the sums of its pauses.
    struct jvm_reading latest;
    int64_t paused, paused_cpu;
};

struct jvm_tracker {
    struct gcs_stream *stream;
    enum jvm_collector collector;
    struct jvm_episode pause;
    struct jvm_episode cycles[2]; // ZGC's minor cycles run during its major ones
    int64_t interrupted_id;       // of a pause that was ended early, by one nested in it
    int64_t allocated;            // as much as has been sent
    int64_t collected;            // likewise, by cycles
    int64_t last_line_time;
    bool in_concurrent_phase;
};

void jvm_track_start(struct jvm_tracker *tracker, struct gcs_stream *stream);
void jvm_track_collector(struct jvm_tracker *tracker, enum jvm_collector collector);
void jvm_track_notice(struct jvm_tracker *tracker, const struct jvm_notice *notice,
                      struct jvm_reading reading);

// Shenandoah does not announce the end of a cycle. It has ended if nothing has been heard `since`.
void jvm_track_silence(struct jvm_tracker *tracker, int64_t since);

// Sends what has been allocated since the last collection.
void jvm_track_tail(struct jvm_tracker *tracker, struct jvm_reading reading);

#endif
