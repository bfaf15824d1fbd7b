// A recorder's life: it is a thread of the run from when it is opened until it is closed.
#include <limits.h>
#include <stdlib.h>

#include "library/state.h"

void gcs_recorder_announce(const struct gcs_recorder *recorder, struct gcs_stream *stream,
                           enum gcs_phase phase, int64_t time) {
    gcs_send_thread_phase(stream, recorder->thread, phase, time);
    if (phase == GCS_PHASE_END)
        return;
    // A thread that never collects has still been watched.
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_TALLY);
    gcs_event_set(&event, GCS_THREAD, recorder->thread);
    gcs_event_set(&event, GCS_ELAPSED, 0);
    gcs_send(stream, &event);
}

static void add_recorder(struct gcstats *stats, struct gcs_recorder *recorder) {
    recorder->stats = stats;
    recorder->thread = stats->recorders_ever++;
    recorder->opener = pthread_self();
    recorder->next = stats->recorders;
    recorder->link = &stats->recorders;
    if (recorder->next)
        recorder->next->link = &recorder->next;
    stats->recorders = recorder;
    stats->recorders_open++;
    int64_t now = gcs_timeline_read(&stats->timeline, GCSTATS_ELAPSED);
    for (enum gcs_destination to = 0; to < GCS_DESTINATION_COUNT; to++)
        gcs_recorder_announce(recorder, gcs_stream_to(stats, to), GCS_PHASE_MUT, now);
}

struct gcstats_recorder *gcstats_recorder_open(struct gcstats *stats) {
    if (!stats)
        return NULL;
    gcs_lock(stats);
    struct gcs_recorder *recorder =
        stats->recorders_open < GCSTATS_RECORDERS_MAX ? calloc(1, sizeof *recorder) : NULL;
    if (recorder)
        add_recorder(stats, recorder);
    // Whatever this thread goes on to do is missing from the totals.
    for (enum gcs_destination to = 0; !recorder && to < GCS_DESTINATION_COUNT; to++)
        gcs_send_amount(gcs_stream_to(stats, to), GCS_EVENT_LOST, 1);
    gcs_unlock();
    return (struct gcstats_recorder *)recorder;
}

int gcstats_recorder_thread(const struct gcstats_recorder *recorder) {
    const struct gcs_recorder *self = (const struct gcs_recorder *)recorder;
    return self ? (int)gcs_min(self->thread, INT_MAX) : GCSTATS_MISUSE;
}

void gcs_recorder_drain(struct gcs_recorder *recorder) {
    if (recorder->stats->process)
        gcs_ledger_drain(&recorder->ledger, recorder->stats->process, recorder->thread);
    gcs_gauges_send(recorder, GCS_OWN_REPORT, GCS_UNKNOWN);
}

void gcs_recorder_retire(struct gcs_recorder *recorder) {
    struct gcstats *stats = recorder->stats;
    int64_t now = gcs_timeline_read(&stats->timeline, GCSTATS_ELAPSED);
    gcs_work_close(recorder);
    gcs_recorder_drain(recorder);
    gcs_gauges_send(recorder, GCS_LAUNCHER, now);
    for (enum gcs_destination to = 0; to < GCS_DESTINATION_COUNT; to++)
        gcs_recorder_announce(recorder, gcs_stream_to(stats, to), GCS_PHASE_END, now);
    *recorder->link = recorder->next;
    if (recorder->next)
        recorder->next->link = recorder->link;
    stats->recorders_open--;
    free(recorder);
}

void gcstats_recorder_close(struct gcstats_recorder *recorder) {
    struct gcs_recorder *self = (struct gcs_recorder *)recorder;
    if (!self)
        return;
    gcs_lock(self->stats);
    gcs_recorder_retire(self);
    gcs_unlock();
}
