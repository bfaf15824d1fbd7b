// What the public handles stand for, and the calls between the library's files.
//
// Whatever is recorded has two destinations: the run's own gcs_process, which is brought up to date
// when it is read, and the launcher's, which is told at once so that a kill loses nothing.
#ifndef GCS_STATE_H
#define GCS_STATE_H

#include <pthread.h>

#include "core/channel.h"
#include "gcstats/gcstats.h"
#include "library/ledger.h"
#include "library/timeline.h"

enum gcs_destination { GCS_OWN_REPORT, GCS_LAUNCHER, GCS_DESTINATION_COUNT };

enum gcs_misuse { GCS_NOT_BEGUN, GCS_NOT_ENDED, GCS_OUT_OF_TURN, GCS_UNDECLARED, GCS_MISUSE_COUNT };

// A gauge is a number that only grows. A recorder sets it with a plain store, and any thread can
// pass on what it has gained. The first two are in the public struct.
enum {
    GCS_GAUGE_BYTES,
    GCS_GAUGE_CHUNKS,
    GCS_GAUGE_PEAKS, // each is one more than the peak, so that 0 is "not measured"
    GCS_GAUGE_MISUSES = GCS_GAUGE_PEAKS + GCSTATS_MEMORY + 1,
    GCS_GAUGE_COUNTERS = GCS_GAUGE_MISUSES + GCS_MISUSE_COUNT,
    GCS_GAUGE_COUNT = GCS_GAUGE_COUNTERS + GCSTATS_COUNTERS_MAX
};

// A collection or concurrent work that has begun. Its times are those of the pauses that are over.
struct gcs_work {
    enum { GCS_IDLE, GCS_IN_ONE_PAUSE, GCS_IN_LATER_PAUSE, GCS_RESUMED } state;
    enum gcstats_clock cpu_clock;
    struct gcs_clocks since; // the start of the pause
    struct gcs_event event;
};

struct gcs_recorder {
    struct gcstats_recorder allocation;
    struct gcstats *stats;
    int64_t thread;
    struct gcs_work brief;     // a collection in its first pause
    struct gcs_work prolonged; // one that has outlasted it
    struct gcs_work concurrent;
    atomic_ullong gauges[GCS_GAUGE_COUNT - GCS_GAUGE_PEAKS];
    atomic_ullong passed_on[GCS_DESTINATION_COUNT][GCS_GAUGE_COUNT];

    struct gcs_recorder *next, **link; // `link` points at this recorder in the list
    pthread_t opener;
    struct gcs_ledger ledger;
};

// Rows are only added, under the lock, and are whole before `count` includes them.
struct gcs_declarations {
    _Atomic int count;
    struct gcs_name names[GCSTATS_COUNTERS_MAX];
    unsigned flags[GCSTATS_COUNTERS_MAX];
};

enum gcs_link { GCS_NO_LAUNCHER, GCS_LINK_WHEN_USED, GCS_LINKED };

struct gcstats {
    struct gcs_stream own_report;
    struct gcs_declarations kinds, counters;
    _Atomic enum gcs_link link;
    struct gcs_channel channel;
    FILE *collection_log;
    _Atomic int64_t logged;

    // These need the lock.
    char runtime[GCSTATS_NAME_MAX + 1], version[GCSTATS_NAME_MAX + 1];
    char collector[GCSTATS_NAME_MAX + 1];
    struct gcs_clocks start;
    enum gcs_phase first_phase;
    pthread_t first_thread;      // of a forked child
    bool inherited;              // `process` is still the parent's
    struct gcs_process *process; // NULL if a forked child had no memory for one
    struct gcs_recorder *recorders;
    int64_t recorders_open, recorders_ever;
    struct gcstats *next;

    // Last, so that its writers do not share a cache line with what is read above.
    struct gcs_timeline timeline;
};

// ---- run.c. One lock covers all that is not recording. Taking it also completes a fork.

void gcs_lock(struct gcstats *stats);
void gcs_unlock(void);

// ---- gauges.c

static inline atomic_ullong *gcs_gauge(struct gcs_recorder *recorder, int gauge) {
    if (gauge >= GCS_GAUGE_PEAKS)
        return &recorder->gauges[gauge - GCS_GAUGE_PEAKS];
    return gauge == GCS_GAUGE_BYTES ? &recorder->allocation.bytes : &recorder->allocation.chunks;
}

// Counts it, and returns GCSTATS_MISUSE.
int gcs_misuse(struct gcs_recorder *recorder, enum gcs_misuse misuse);

// What the gauge has gained that `destination` has not been given; the caller must now give it.
int64_t gcs_gauge_claim(struct gcs_recorder *recorder, int gauge, enum gcs_destination destination);

// `time` may be GCS_UNKNOWN.
void gcs_gauges_send(struct gcs_recorder *recorder, enum gcs_destination destination, int64_t time);
bool gcs_gauges_are_zero(struct gcs_recorder *recorder);
void gcs_gauges_clear(struct gcs_recorder *recorder);

static inline struct gcs_stream *gcs_stream_to(struct gcstats *stats,
                                               enum gcs_destination destination) {
    return destination == GCS_LAUNCHER ? &stats->channel.stream : &stats->own_report;
}

// ---- collection.c

// Drops a pause that is still open, as a misuse.
void gcs_work_close(struct gcs_recorder *recorder);

// In a forked child, only a collection that is between pauses goes on.
void gcs_work_inherit(struct gcs_recorder *recorder);

// ---- recorder.c. These need the lock.

void gcs_recorder_announce(const struct gcs_recorder *recorder, struct gcs_stream *stream,
                           enum gcs_phase phase, int64_t time);

// Brings the run's own process up to date with it.
void gcs_recorder_drain(struct gcs_recorder *recorder);

// Passes on its last figures, and frees it.
void gcs_recorder_retire(struct gcs_recorder *recorder);

// ---- declarations.c

static inline bool gcs_is_good_name(const char *name) {
    return name && name[0] && strlen(name) <= GCSTATS_NAME_MAX;
}

void gcs_declarations_send(const struct gcstats *stats, struct gcs_stream *stream);

#endif
