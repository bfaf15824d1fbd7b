// One run of a JVM, as either of its log formats tells it. This makes the events.
#ifndef RUNTIMES_JVM_LOG_RUN_H
#define RUNTIMES_JVM_LOG_RUN_H

#include "core/summary.h"
#include "runtimes/jvm/vocabulary.h"
#include "runtimes/log_format.h"

// Any number in this file may be GCS_UNKNOWN.

// When a line was written. Without an uptime, the calendar is the clock.
struct log_moment {
    int64_t uptime, calendar;
};

// Bytes in use around a collection.
struct log_change {
    int64_t before, after;
};

#define NO_MOMENT ((struct log_moment){GCS_UNKNOWN, GCS_UNKNOWN})
#define NO_CHANGE ((struct log_change){GCS_UNKNOWN, GCS_UNKNOWN})

struct log_pause {
    enum jvm_kind kind;
    bool holds_young; // a young collection ran inside it, or began it
    int64_t id, elapsed, cpu, capacity;
    struct log_moment start;
    struct log_change heap, young, old;
    struct gcs_name cause;
};

// A cycle of ZGC or Shenandoah that is under way.
struct log_cycle {
    bool open, marking;
    int64_t id, paused, allocated, collected, capacity;
    struct log_moment start;
    struct log_change heap;
    struct gcs_name cause;
};

// Set `input`, and leave the rest zero.
struct log_run {
    struct log_input *input;
    struct gcs_stream *stream; // NULL until the first line
    enum jvm_collector collector;
    struct log_moment latest;
    int64_t last_heap, last_young;
    int64_t last_id, last_elapsed, last_start; // of the latest collection
    int64_t heap_at_exit;
    int64_t reclaimed, eden;   // as ZGC's tables gave them since a cycle last ended
    int64_t edens, eden_pages; // in the whole run
    bool has_origin, has_work, has_phases, has_cpu, exiting, holding;
    struct log_pause held;                   // waits for the figures on the lines after it
    struct log_cycle cycle, minor;           // generational ZGC runs two at once
    struct gcs_name cause_to_come;           // Shenandoah names it on a line of its own
    void (*end_cycles)(struct log_run *run); // as the run closes, if any has begun
};

static inline int64_t log_time_before(int64_t time, int64_t elapsed) {
    return time < 0 ? time : gcs_excess(time, gcs_max(elapsed, 0));
}

static inline struct log_moment log_moment_before(struct log_moment moment, int64_t elapsed) {
    return (struct log_moment){log_time_before(moment.uptime, elapsed),
                               log_time_before(moment.calendar, elapsed)};
}

static inline int64_t log_moment_clock(struct log_moment moment) {
    return moment.uptime >= 0 ? moment.uptime : moment.calendar;
}

static inline void log_pause_init(struct log_pause *pause) {
    pause->kind = JVM_NO_KIND;
    pause->holds_young = false;
    pause->id = pause->elapsed = pause->cpu = pause->capacity = GCS_UNKNOWN;
    pause->start = NO_MOMENT;
    pause->heap = pause->young = pause->old = NO_CHANGE;
    pause->cause.length = 0;
}

void log_event_init(struct gcs_event *event, enum gcs_event_type type, struct log_moment start);

void log_run_open(struct log_run *run);

// Call this for each line that is used, before the rest. It begins a run if there is none.
static inline void log_run_enter(struct log_run *run, struct log_moment now) {
    if (!run->stream)
        log_run_open(run);
    if (log_moment_clock(now) >= 0)
        run->latest = now;
}

// The JVM started at uptime 0 or else `now`, with an empty heap.
void log_run_set_origin(struct log_run *run, struct log_moment now);
void log_run_set_collector(struct log_run *run, enum jvm_collector collector);
void log_run_close(struct log_run *run);

// Begins a new run if this collection cannot come after the last, and counts any that are missing.
void log_run_check_restart(struct log_run *run, struct log_moment start, int64_t id);

// With `hold`, the pause becomes `held`, and goes out at the next log_run_release or pause.
void log_run_add_pause(struct log_run *run, struct log_pause *pause, bool hold);
void log_run_release(struct log_run *run);

void log_run_concurrent(struct log_run *run, struct gcs_text name, int64_t elapsed);
void log_run_safepoint(struct log_run *run, int64_t total, int64_t reaching);
void log_run_stall(struct log_run *run, int64_t elapsed);

// These take the heading of the summary of the heap that a JVM prints as it exits, and its lines.
void log_run_begin_exit(struct log_run *run);
void log_run_exit_line(struct log_run *run, const char *line, const char *end);

#endif
