// The time in which at least one thread was paused, by phase, kept without a lock.
//
// One atomic word holds how many threads are paused, the phase, and when either last changed. Each
// change reads the clock between loading that word and replacing it, so the changes are in the
// order of their times, and the union of the pauses is exact however the threads are scheduled.
#ifndef GCS_TIMELINE_H
#define GCS_TIMELINE_H

#include "core/clock.h"
#include "core/process.h"
#include "gcstats/gcstats.h"

struct gcs_timeline {
    int64_t (*clock)(void *context, enum gcstats_clock which); // NULL for the system's
    void *clock_context;
    _Atomic uint64_t state;
    _Atomic int64_t paused_elapsed[GCS_PHASE_END], paused_cpu[GCS_PHASE_END];
};

// A CPU clock is a system call, after which each return is mispredicted: keep the calls shallow.
static inline int64_t gcs_timeline_read(const struct gcs_timeline *timeline,
                                        enum gcstats_clock which) {
    if (timeline->clock)
        return timeline->clock(timeline->clock_context, which);
    if (which == GCSTATS_ELAPSED)
        return gcs_now();
    return which == GCSTATS_THREAD_CPU ? gcs_thread_cpu() : gcs_process_cpu();
}

// The elapsed clock and the process's CPU clock.
struct gcs_clocks gcs_timeline_now(const struct gcs_timeline *timeline);

// Forgets every pause. No other thread may be using it.
void gcs_timeline_restart(struct gcs_timeline *timeline, enum gcs_phase phase);

enum gcs_phase gcs_timeline_phase(const struct gcs_timeline *timeline);

// Each returns the time of the change.
int64_t gcs_timeline_enter(struct gcs_timeline *timeline, enum gcs_phase phase);
int64_t gcs_timeline_pause(struct gcs_timeline *timeline);
int64_t gcs_timeline_resume(struct gcs_timeline *timeline, int64_t cpu_in_pause);

// Ends a pause whose real end is not known, adding no time.
void gcs_timeline_abandon(struct gcs_timeline *timeline);

// Tells a process that was given summaries, not pauses, how those pauses lay in time.
void gcs_timeline_apply(const struct gcs_timeline *timeline, struct gcs_process *process);

#endif
