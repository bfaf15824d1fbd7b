// The one vocabulary in which probes, log decoders and embedders say what a collector did.
//
// An event stands alone: names travel as text, so losing one event never garbles another.
// Recordings store the numbers of every enum here: add at the end, and never reuse one.
#ifndef GCS_EVENT_H
#define GCS_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#include "core/field.h"
#include "core/text.h"

enum gcs_event_type {
    // One collection, sent once, when its figures are known. `name` is its kind. With GCS_PAUSED
    // it is also one pause. Without, its pauses are sent on their own, and its ELAPSED and CPU
    // (their sums, if known) are only shown.
    GCS_EVENT_COLLECTION,
    // One pause: TIME, ELAPSED and CPU, charged to the kind `name` if there is one. The pauses of
    // one THREAD (or of none) must not overlap, and threads should come roughly in time order.
    GCS_EVENT_PAUSE,
    // Collector work, called `name`, beside the running program: TIME, ELAPSED, CPU.
    GCS_EVENT_CONCURRENT,
    // A step, called `name`, nested inside a pause: TIME and ELAPSED. Only traces show it.
    GCS_EVENT_SPAN,
    // AMOUNT collections of the kind `name` that were not seen one by one, with their ELAPSED, CPU
    // and COPIED if known. An AMOUNT of 0 declares a kind: kinds are listed as first named.
    // With GCS_TOTAL, its GCS_MAJOR or the lack of it replaces what was said of the kind before.
    GCS_EVENT_TALLY,
    // Sizes read between collections, such as the allocation after the last one.
    GCS_EVENT_SAMPLE,
    // AMOUNT joins the field `subject` by its merge rule, or replaces it with GCS_TOTAL.
    GCS_EVENT_FIGURE,
    // AMOUNT is added to the counter `name` (snake_case), or replaces it with GCS_TOTAL.
    GCS_EVENT_COUNTER,
    // The field `subject` has the gcs_accuracy in AMOUNT. GCS_ABSENT withdraws the figure.
    GCS_EVENT_ACCURACY,
    // The gcs_phase `subject` begins at TIME, with the process's CPU clock at CPU. The first one is
    // the origin of the run. With a THREAD: that thread starts (MUT) or stops (END).
    GCS_EVENT_PHASE,
    // `name` is the gcs_detail `subject`. An empty one takes back the one before.
    GCS_EVENT_DETAIL,
    // The process's id is AMOUNT. A TIME and UNIX_TIME here only set the calendar.
    GCS_EVENT_PID,
    // The exit code, or with GCS_SIGNALLED the fatal signal, is AMOUNT.
    GCS_EVENT_STATUS,
    // AMOUNT events were lost.
    GCS_EVENT_LOST,
    // The runtime's orderly end was seen, so its totals are whole.
    GCS_EVENT_FINISHED,
    // Nothing follows, and the stream may not be used again.
    GCS_EVENT_CLOSE,
    // From a probe to its own runtime's observer, which gives it meaning. It goes no further.
    GCS_EVENT_RAW,
    GCS_EVENT_TYPE_COUNT
};

// Times are nanoseconds on any one steady clock per process, and sizes are bytes. ALLOCATED to
// SLOP count towards the report on a collection, a pause, a tally or a sample alike.
enum gcs_value {
    GCS_TIME, // when it began
    GCS_ELAPSED,
    GCS_CPU,
    GCS_THREAD,
    GCS_AMOUNT,
    GCS_ALLOCATED, // since the last event that gave it
    GCS_COLLECTED,
    GCS_COPIED,
    GCS_PROMOTED,
    GCS_HEAP_BEFORE, // in use
    GCS_HEAP_AFTER,  // in use; on a sample, now
    GCS_LIVE,        // only after the whole heap was traced
    GCS_COMMITTED,   // held from the system
    GCS_SLOP,
    GCS_SERIAL,    // the runtime's own number for the collection
    GCS_UNIX_TIME, // the calendar's reading at TIME
    GCS_LIVE_SLOTS_BEFORE,
    GCS_LIVE_SLOTS_AFTER,
    GCS_FREE_SLOTS_BEFORE,
    GCS_FREE_SLOTS_AFTER,
    GCS_VALUE_COUNT
};

enum gcs_flag {
    GCS_MAJOR = 1 << 0, // the kind collects the old data too
    GCS_PAUSED = 1 << 1,
    GCS_FORCED = 1 << 2,    // send a FIGURE of 0 first, so that "none were forced" can be told
    GCS_COMPACTED = 1 << 3, // likewise
    GCS_IMMEDIATE_SWEEP = 1 << 4,
    GCS_TOTAL = 1 << 5,
    GCS_SIGNALLED = 1 << 6,
};

// END is the last moment seen so far; a later END replaces it.
enum gcs_phase { GCS_PHASE_INIT, GCS_PHASE_MUT, GCS_PHASE_EXIT, GCS_PHASE_END, GCS_PHASE_COUNT };

enum gcs_detail {
    GCS_DETAIL_RUNTIME,
    GCS_DETAIL_VERSION,
    GCS_DETAIL_COLLECTOR,
    GCS_DETAIL_ARGUMENTS,  // the next bytes of the command line, each argument ended by a NUL
    GCS_DETAIL_NOTE,       // a sentence for the reader; repeats are dropped
    GCS_DETAIL_UNOBSERVED, // why there are no GC figures at all, as a lower-case clause
    GCS_DETAIL_FILE,       // the log that this run came from
    GCS_DETAIL_COUNT
};

// Counters that the familiar layouts look for.
#define GCS_COUNTER_CHUNKS "chunks_allocated"
#define GCS_COUNTER_CARDS_MARKED "cards_marked"
#define GCS_COUNTER_BYTES_SCANNED "bytes_scanned"
#define GCS_COUNTER_BYTES_HASH_CONSED "bytes_hash_consed"

struct gcs_event {
    uint8_t type;
    uint8_t subject;
    uint16_t flags;
    uint32_t present; // a bit for each gcs_value that was measured
    struct gcs_text name;
    struct gcs_text cause;
    int64_t values[GCS_VALUE_COUNT]; // meaningless where absent
};

// Cheaper than zeroing the whole event, which shows when a log has one on every line.
static inline void gcs_event_init(struct gcs_event *event, enum gcs_event_type type) {
    event->type = (uint8_t)type;
    event->subject = 0;
    event->flags = 0;
    event->present = 0;
    event->name = (struct gcs_text){NULL, 0};
    event->cause = (struct gcs_text){NULL, 0};
}

// Pass this, or any negative number, for a value that was not measured.
#define GCS_UNKNOWN INT64_C(-1)

static inline void gcs_event_set(struct gcs_event *event, enum gcs_value which, int64_t value) {
    event->values[which] = value;
    event->present = (event->present & ~(1U << which)) | ((uint32_t)(value >= 0) << which);
}

static inline bool gcs_event_has(const struct gcs_event *event, enum gcs_value which) {
    return event->present >> which & 1U;
}

static inline int64_t gcs_event_get(const struct gcs_event *event, enum gcs_value which) {
    return gcs_event_has(event, which) ? event->values[which] : GCS_UNKNOWN;
}

static inline bool gcs_event_is_pause(const struct gcs_event *event) {
    return gcs_event_has(event, GCS_ELAPSED) &&
           (event->type == GCS_EVENT_PAUSE ||
            (event->type == GCS_EVENT_COLLECTION && (event->flags & GCS_PAUSED)));
}

// How many collections the event stands for.
static inline int64_t gcs_event_collections(const struct gcs_event *event) {
    if (event->type == GCS_EVENT_TALLY)
        return gcs_max(gcs_event_get(event, GCS_AMOUNT), 0);
    return event->type == GCS_EVENT_COLLECTION;
}

// Sets the heap's size around a collection, and what follows from it: bytes collected, and bytes
// allocated since `*last_heap`, which it then updates. Start that at 0 for a run seen from its
// beginning, and at GCS_UNKNOWN otherwise.
static inline void gcs_event_set_heap(struct gcs_event *event, int64_t *last_heap, int64_t before,
                                      int64_t after) {
    gcs_event_set(event, GCS_HEAP_BEFORE, before);
    gcs_event_set(event, GCS_HEAP_AFTER, after);
    if (before >= 0 && after >= 0)
        gcs_event_set(event, GCS_COLLECTED, gcs_excess(before, after));
    if (before >= 0 && *last_heap >= 0)
        gcs_event_set(event, GCS_ALLOCATED, gcs_excess(before, *last_heap));
    *last_heap = after;
}

#endif
