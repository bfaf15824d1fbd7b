// The cycles of ZGC and Shenandoah, which a log tells over many lines.
#ifndef RUNTIMES_JVM_LOG_CYCLES_H
#define RUNTIMES_JVM_LOG_CYCLES_H

#include "runtimes/jvm/log_run.h"

// Each of these tells of something that ended at `run->latest`.

// `kind` is JVM_MINOR, JVM_MAJOR or JVM_CYCLE.
void zgc_pause(struct log_run *run, enum jvm_kind kind, int64_t id, int64_t elapsed);
void zgc_end_cycle(struct log_run *run, enum jvm_kind kind, int64_t id, struct gcs_text cause,
                   struct log_change heap, int64_t elapsed);
// `row` is the rest of the line "Reclaimed:" in the table of a cycle's sizes.
void zgc_reclaimed(struct log_run *run, const char *row);
// The row "Eden" in the table of ages.
void zgc_eden(struct log_run *run, int64_t live, int64_t garbage);

// One pause or concurrent phase of a cycle, with what the line gave.
struct shenandoah_step {
    struct gcs_text name; // "Pause Init Mark" or "Concurrent reset"
    int64_t id, elapsed, capacity;
    struct log_change heap;
};

// `reason` is the rest of the line "Trigger:".
void shenandoah_trigger(struct log_run *run, struct gcs_text reason);
void shenandoah_step(struct log_run *run, const struct shenandoah_step *step);
// For a degenerated or full collection, which cancels the cycle and has its cause from a trigger.
void shenandoah_interrupt(struct log_run *run, struct log_pause *pause);
void shenandoah_end_cycle(struct log_run *run);

#endif
