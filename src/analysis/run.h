// Everything that one source found: a command and its descendants, or the runs in some logs.
#ifndef ANALYSIS_RUN_H
#define ANALYSIS_RUN_H

#include "analysis/findings.h"
#include "analysis/utilisation.h"
#include "core/stream.h"

struct run_process {
    struct gcs_stream stream;
    struct run *run;
    size_t number;               // from 1, in order of appearance; 0 for the command as a whole
    struct gcs_process *live;    // NULL once its stream is closed, so that memory stays flat
    struct run_history *history; // likewise
    // As of its closing, or of the last run_update_reports.
    struct gcs_report *report;
    struct utilisation utilisation[WINDOW_COUNT]; // absent unless the run `wants_utilisation`
    struct finding *findings;
    size_t finding_count;
};

// Hears each event just after it was counted. At GCS_EVENT_CLOSE, the report is ready as well.
struct run_listener {
    void (*event)(struct run_listener *listener, const struct run_process *process,
                  const struct gcs_event *event);
};

struct run {
    struct gcs_sink sink;
    struct run_listener *listener; // may be NULL
    bool wants_utilisation;
    struct run_process *command;
    struct run_process **processes;
    size_t count, capacity;
};

struct run *run_new(void);
void run_free(struct run *run);

// Gives the command and every open process a report of its figures so far.
void run_update_reports(struct run *run);

// Whether `a` spent more time in GC, or as much and came first.
bool run_outranks(const struct run_process *a, const struct run_process *b);

// A malloc'd array of the processes, from the one that spent most time in GC to the least.
const struct run_process **run_by_gc_time(const struct run *run);

#endif
