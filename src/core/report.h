// The finished figures of one process: all that outputs see. Every string is valid UTF-8, though
// it may hold any character.
#ifndef GCS_REPORT_H
#define GCS_REPORT_H

#include "core/figures.h"
#include "core/process.h"

struct gcs_kind {
    char *name;
    struct gcs_kind_totals totals;
};

struct gcs_count {
    char *name;
    int64_t count;
};

// What a process and each of its threads have alike.
struct gcs_statistics {
    int64_t thread; // its id; GCS_UNKNOWN for the process
    struct gcs_figures figures;
    struct gcs_distribution pauses;
    struct gcs_kind *kinds;
    struct gcs_count *causes; // the commonest first
    struct gcs_count *counters;
    size_t kind_count, cause_count, counter_count;
};

struct gcs_report {
    char *runtime, *version, *collector, *file; // each may be NULL
    char *unobserved;                           // why there are no GC figures; NULL when there are
    char **argv;
    size_t argc;
    char **notes;
    size_t note_count;
    int64_t pid, exit_code, signal; // each may be GCS_UNKNOWN
    int64_t origin;                 // the TIME at which the run begins, or GCS_UNKNOWN
    int64_t unix_origin;            // the calendar's reading then, or GCS_UNKNOWN
    bool finished;                  // its end was seen
    bool complete;                  // and no event was lost
    int64_t lost_events;
    struct gcs_statistics total;
    struct gcs_statistics *threads; // by id
    size_t thread_count;
};

// A report of the process so far, which shares no memory with it. NULL without memory.
struct gcs_report *gcs_report_new(const struct gcs_process *process);
void gcs_report_free(struct gcs_report *report);

#endif
