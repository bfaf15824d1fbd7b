#include "library/timeline.h"

// From the low end of the state: paused threads, the phase, and the low bits of the time. Those
// come round every 19 hours, which matters only within one pause.
enum { PHASE_SHIFT = 16, TIME_SHIFT = 18 };

#define PAUSED_MASK ((UINT64_C(1) << PHASE_SHIFT) - 1)
#define NOT_TIME_MASK ((UINT64_C(1) << TIME_SHIFT) - 1)

_Static_assert(GCSTATS_RECORDERS_MAX <= PAUSED_MASK, "every recorder can be paused at once");

static enum gcs_phase phase_of_state(uint64_t state) {
    return (enum gcs_phase)((state & NOT_TIME_MASK) >> PHASE_SHIFT);
}

static inline int64_t elapsed_now(const struct gcs_timeline *timeline) {
    return gcs_max(gcs_timeline_read(timeline, GCSTATS_ELAPSED), 0);
}

// Adds `step` to the bits that are not the time, which it returns. `*before` is the state replaced.
static inline int64_t advance(struct gcs_timeline *timeline, int64_t step, uint64_t *before) {
    int64_t now = 0;
    uint64_t after = 0;
    *before = atomic_load(&timeline->state);
    do {
        now = elapsed_now(timeline);
        after = (uint64_t)now << TIME_SHIFT | ((*before + (uint64_t)step) & NOT_TIME_MASK);
    } while (!atomic_compare_exchange_strong(&timeline->state, before, after));

    uint64_t passed = (after & ~NOT_TIME_MASK) - (*before & ~NOT_TIME_MASK);
    bool went_back = passed > INT64_MAX;
    if ((*before & PAUSED_MASK) > 0 && !went_back)
        atomic_fetch_add_explicit(&timeline->paused_elapsed[phase_of_state(*before)],
                                  (int64_t)(passed >> TIME_SHIFT), memory_order_relaxed);
    return now;
}

struct gcs_clocks gcs_timeline_now(const struct gcs_timeline *timeline) {
    int64_t cpu = gcs_timeline_read(timeline, GCSTATS_PROCESS_CPU);
    return (struct gcs_clocks){cpu, elapsed_now(timeline)};
}

void gcs_timeline_restart(struct gcs_timeline *timeline, enum gcs_phase phase) {
    timeline->state = (uint64_t)phase << PHASE_SHIFT;
    for (size_t i = 0; i < GCS_PHASE_END; i++)
        timeline->paused_elapsed[i] = timeline->paused_cpu[i] = 0;
}

enum gcs_phase gcs_timeline_phase(const struct gcs_timeline *timeline) {
    return phase_of_state(timeline->state);
}

int64_t gcs_timeline_enter(struct gcs_timeline *timeline, enum gcs_phase phase) {
    uint64_t before = 0;
    return advance(timeline, (int64_t)(phase - gcs_timeline_phase(timeline)) << PHASE_SHIFT,
                   &before);
}

int64_t gcs_timeline_pause(struct gcs_timeline *timeline) {
    uint64_t before = 0;
    return advance(timeline, 1, &before);
}

int64_t gcs_timeline_resume(struct gcs_timeline *timeline, int64_t cpu_in_pause) {
    uint64_t before = 0;
    int64_t now = advance(timeline, -1, &before);
    // MUT is what the other phases leave, so nothing needs to be taken from it.
    if (phase_of_state(before) != GCS_PHASE_MUT && cpu_in_pause > 0)
        timeline->paused_cpu[phase_of_state(before)] += cpu_in_pause;
    return now;
}

void gcs_timeline_abandon(struct gcs_timeline *timeline) { timeline->state--; }

void gcs_timeline_apply(const struct gcs_timeline *timeline, struct gcs_process *process) {
    int64_t covered = 0;
    for (size_t i = 0; i < GCS_PHASE_END; i++) {
        process->paused_in[i] =
            (struct gcs_clocks){timeline->paused_cpu[i], timeline->paused_elapsed[i]};
        covered = gcs_add(covered, process->paused_in[i].elapsed);
    }
    // A thread may have been stopped between a change and adding the time that it closed.
    covered = gcs_max(covered, process->total.pauses.moments.max);
    // One thread cannot overlap itself.
    if (process->thread_count > 1)
        process->overlap = gcs_excess(gcs_summary_get(&process->total, GCS_GC_ELAPSED), covered);
}
