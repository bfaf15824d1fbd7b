#include "analysis/trend.h"

static void extend_streak(struct trend *trend, const struct gcs_event *collection) {
    int64_t start = collection->values[GCS_TIME];
    int64_t elapsed = collection->values[GCS_ELAPSED];
    struct streak *streak = &trend->streak;
    if (streak->count == 0 || start < streak->start || start - streak->end > elapsed)
        *streak = (struct streak){.start = start};
    streak->count++;
    streak->paused = gcs_add(streak->paused, elapsed);
    streak->end = gcs_add(start, elapsed);
    if (streak->count >= STREAK_MIN && streak->paused > trend->worst_streak.paused)
        trend->worst_streak = *streak;
}

// Threads may have heaps of their own, so only the first to report is followed.
static void sample_live(struct trend *trend, const struct gcs_event *collection, int64_t live) {
    if (trend->majors == 0) {
        trend->thread = gcs_event_get(collection, GCS_THREAD);
        trend->stride = 1;
    }
    if (gcs_event_get(collection, GCS_THREAD) != trend->thread)
        return;
    if (trend->majors == trend->stride * LIVE_SAMPLES_MAX) {
        for (size_t i = 0; i < LIVE_SAMPLES_MAX / 2; i++)
            trend->live[i] = gcs_min(trend->live[2 * i], trend->live[2 * i + 1]);
        trend->live_count /= 2;
        trend->stride *= 2;
    }
    // The stride is a power of two.
    if ((trend->majors++ & (trend->stride - 1)) == 0)
        trend->live[trend->live_count++] = live;
    trend->live[trend->live_count - 1] = gcs_min(trend->live[trend->live_count - 1], live);
    trend->last_live = live;
    trend->last_live_time = gcs_event_get(collection, GCS_TIME);
}

void trend_add_notable(struct trend *trend, const struct gcs_event *collection) {
    if (collection->flags & GCS_FORCED) {
        trend->forced_count++;
        trend->forced_time =
            gcs_add(trend->forced_time, gcs_max(gcs_event_get(collection, GCS_ELAPSED), 0));
    } else if (gcs_event_is_pause(collection) && gcs_event_has(collection, GCS_TIME)) {
        extend_streak(trend, collection);
    }
    int64_t live =
        gcs_event_get(collection, gcs_event_has(collection, GCS_LIVE) ? GCS_LIVE : GCS_HEAP_AFTER);
    if ((collection->flags & GCS_MAJOR) && live >= 0)
        sample_live(trend, collection, live);
}
