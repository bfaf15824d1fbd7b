// When things happened in one process: its pauses, its heap and its allocation, each as a series.
#ifndef ANALYSIS_TIMELINE_H
#define ANALYSIS_TIMELINE_H

#include "analysis/series.h"
#include "core/process.h"

enum quantity {
    HEAP_BEFORE,
    HEAP_AFTER,
    HEAP_SAMPLED, // between collections
    HEAP_COMMITTED,
    FLOW_ALLOCATED, // since the reading before
    FLOW_PROMOTED,
    QUANTITY_COUNT
};

// Threads may each have a heap, so their sizes are kept apart.
struct lane {
    int64_t thread;     // its id; GCS_UNKNOWN for the process, or LANE_OF_THE_REST
    int64_t flows_from; // when the first flow began to build up
    struct series series[QUANTITY_COUNT];
};

enum {
    LANES_MAX = 17,
    LANE_OF_THE_REST = -2,            // the last lane takes every thread that found no room
    UNNAMED_KIND = GCS_KINDS_MAX + 1, // the rows before it are those of the report's kinds
};

// Events without timestamps are numbered from 1 instead.
enum timeline_axis { AXIS_UNDECIDED, AXIS_TIME, AXIS_ORDER };

// All zeros is empty.
struct timeline {
    enum timeline_axis axis;
    int64_t latest;                         // the place on the axis of the last event
    struct series pauses[UNNAMED_KIND + 1]; // by kind, so that a rare one is never crowded out
    struct lane lanes[LANES_MAX];
    size_t lane_count;
};

// `process` has just counted the event.
void timeline_add(struct timeline *timeline, const struct gcs_process *process,
                  const struct gcs_event *event);

// Orders every series, and thins the longest until `slots` would do for all the time lines
// together, or each series has one.
void timelines_fit(struct timeline *const *timelines, size_t count, size_t slots);

void timeline_free(struct timeline *timeline);

#endif
