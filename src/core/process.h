// The aggregator: all that the events of one process have said so far.
#ifndef GCS_PROCESS_H
#define GCS_PROCESS_H

#include "core/coverage.h"
#include "core/summary.h"

enum {
    GCS_THREADS_MAX = 1024, // later threads count only in the total
    GCS_NOTES_MAX = 16,
    GCS_ARGUMENTS_MAX = 128 * 1024, // bytes
};

// Either may be GCS_UNKNOWN.
struct gcs_clocks {
    int64_t cpu, elapsed;
};

struct gcs_thread {
    int64_t id;
    struct gcs_summary *summary;
    int64_t lifetime;      // of the spells that have ended; GCS_UNKNOWN before the first
    int64_t running_since; // or GCS_UNKNOWN
};

struct gcs_process {
    // Valid UTF-8, or NULL. Arguments and notes are kept below instead.
    char *details[GCS_DETAIL_COUNT];
    char *notes[GCS_NOTES_MAX];
    size_t note_count;
    char *arguments; // each ends in a NUL, unless cut off
    size_t arguments_length;
    int64_t pid, exit_code, signal; // each may be GCS_UNKNOWN

    bool finished;
    int64_t lost_events;
    uint64_t withdrawn; // a bit for each gcs_field
    uint8_t accuracy[GCS_FIELD_COUNT];

    enum gcs_phase phase;
    struct gcs_clocks phase_starts[GCS_PHASE_COUNT];
    struct gcs_clocks paused_in[GCS_PHASE_COUNT];
    int64_t first_time, last_time; // of any event; GCS_UNKNOWN before the first
    int64_t unix_offset;           // the calendar's reading at TIME 0, if `has_unix_offset`
    bool has_unix_offset;

    struct gcs_coverage coverage;
    int64_t overlap; // pause time that another thread's pause had covered already

    struct gcs_thread *threads;
    size_t thread_count;
    struct gcs_summary total;
};

// NULL without memory.
struct gcs_process *gcs_process_new(void);
void gcs_process_free(struct gcs_process *process);

// Safe on any event. Without memory, a detail or a thread's own figures are dropped.
void gcs_process_add(struct gcs_process *process, const struct gcs_event *event);

// Adds a summary that was kept apart, as the events of one thread (or of none: GCS_UNKNOWN).
void gcs_process_merge(struct gcs_process *process, int64_t thread, const struct gcs_summary *from);

// The TIME at which the run begins, or GCS_UNKNOWN while no event has had one.
int64_t gcs_process_origin(const struct gcs_process *process);

// The calendar's reading at `time`, or GCS_UNKNOWN.
int64_t gcs_process_unix_time(const struct gcs_process *process, int64_t time);

#endif
