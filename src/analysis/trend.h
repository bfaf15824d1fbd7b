// What findings need to know of the order of collections, kept in fixed memory.
#ifndef ANALYSIS_TREND_H
#define ANALYSIS_TREND_H

#include "core/event.h"

enum { LIVE_SAMPLES_MAX = 48, STREAK_MIN = 5 };

// Full collections with less running between them than each took.
struct streak {
    int64_t count, paused;
    int64_t start, end;
};

// All zeros is empty.
struct trend {
    int64_t forced_count, forced_time;
    struct streak streak;
    struct streak worst_streak; // the costliest of STREAK_MIN or more

    // The heap after major collections: each sample is the least of `stride` of them.
    int64_t live[LIVE_SAMPLES_MAX];
    size_t live_count;
    int64_t stride, majors;
    int64_t thread, last_live, last_live_time;
};

void trend_add_notable(struct trend *trend, const struct gcs_event *collection);

static inline void trend_add(struct trend *trend, const struct gcs_event *collection) {
    if (collection->flags & (GCS_MAJOR | GCS_FORCED))
        trend_add_notable(trend, collection);
}

#endif
