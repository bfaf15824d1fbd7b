#include "analysis/timeline.h"

static size_t series_count(const struct timeline *timeline) {
    return GCS_COUNT_OF(timeline->pauses) + timeline->lane_count * QUANTITY_COUNT;
}

static struct series *series_at(struct timeline *timeline, size_t index) {
    if (index < GCS_COUNT_OF(timeline->pauses))
        return &timeline->pauses[index];
    index -= GCS_COUNT_OF(timeline->pauses);
    return &timeline->lanes[index / QUANTITY_COUNT].series[index % QUANTITY_COUNT];
}

static size_t kind_row(const struct gcs_summary *summary, struct gcs_text name) {
    if (name.length == 0)
        return UNNAMED_KIND;
    size_t row = 0;
    while (row + 1 < summary->kind_count &&
           !gcs_text_equal(gcs_name_text(&summary->kind_names[row]), gcs_name_cut(name)))
        row++;
    return row;
}

static struct lane *lane_of(struct timeline *timeline, const struct gcs_event *event) {
    int64_t thread = gcs_event_get(event, GCS_THREAD);
    for (size_t i = 0; i < timeline->lane_count; i++)
        if (timeline->lanes[i].thread == thread)
            return &timeline->lanes[i];
    if (timeline->lane_count < LANES_MAX)
        timeline->lanes[timeline->lane_count++].thread = thread;
    else
        timeline->lanes[LANES_MAX - 1].thread = LANE_OF_THE_REST;
    return &timeline->lanes[timeline->lane_count - 1];
}

// An event without a time, among others that have one, goes after all that was seen before it.
static int64_t place(struct timeline *timeline, const struct gcs_process *process,
                     const struct gcs_event *event) {
    bool is_timed = gcs_event_has(event, GCS_TIME);
    bool is_step = event->type == GCS_EVENT_COLLECTION || event->type == GCS_EVENT_PAUSE;
    if (timeline->axis == AXIS_UNDECIDED && (is_timed || is_step))
        timeline->axis = is_timed ? AXIS_TIME : AXIS_ORDER;
    if (timeline->axis == AXIS_TIME)
        timeline->latest = is_timed ? event->values[GCS_TIME] : process->last_time;
    else
        timeline->latest += is_step;
    return timeline->latest;
}

static void add_value(struct series *series, int64_t time, const struct gcs_event *event,
                      enum gcs_value which) {
    if (gcs_event_has(event, which))
        series_add(series, (struct point){time, event->values[which]});
}

static void add_work(struct timeline *timeline, const struct gcs_process *process,
                     const struct gcs_event *event) {
    int64_t start = place(timeline, process, event);
    int64_t end = start;
    if (timeline->axis == AXIS_TIME && event->type != GCS_EVENT_TALLY)
        end = gcs_add(start, gcs_max(gcs_event_get(event, GCS_ELAPSED), 0));
    if (gcs_event_is_pause(event))
        add_value(&timeline->pauses[kind_row(&process->total, event->name)], start, event,
                  GCS_ELAPSED);

    struct lane *lane = lane_of(timeline, event);
    struct series *series = lane->series;
    add_value(&series[HEAP_BEFORE], start, event, GCS_HEAP_BEFORE);
    add_value(&series[event->type == GCS_EVENT_SAMPLE ? HEAP_SAMPLED : HEAP_AFTER], end, event,
              GCS_HEAP_AFTER);
    add_value(&series[HEAP_COMMITTED], end, event, GCS_COMMITTED);
    add_value(&series[FLOW_ALLOCATED], start, event, GCS_ALLOCATED);
    add_value(&series[FLOW_PROMOTED], start, event, GCS_PROMOTED);
    // A log that begins in mid-run cannot say what was allocated before its first collection.
    if (event->type == GCS_EVENT_COLLECTION && series[FLOW_ALLOCATED].length == 0 &&
        series[FLOW_PROMOTED].length == 0)
        lane->flows_from = start;
}

static void note_thread_start(struct timeline *timeline, const struct gcs_event *event) {
    if (event->subject == GCS_PHASE_END || !gcs_event_has(event, GCS_THREAD))
        return;
    size_t known = timeline->lane_count;
    struct lane *lane = lane_of(timeline, event);
    if (timeline->lane_count > known)
        lane->flows_from = gcs_max(gcs_event_get(event, GCS_TIME), 0);
}

void timeline_add(struct timeline *timeline, const struct gcs_process *process,
                  const struct gcs_event *event) {
    switch (event->type) {
    case GCS_EVENT_COLLECTION:
    case GCS_EVENT_PAUSE:
    case GCS_EVENT_TALLY:
    case GCS_EVENT_SAMPLE:
        add_work(timeline, process, event);
        break;
    case GCS_EVENT_PHASE:
        note_thread_start(timeline, event);
        break;
    default:
        break;
    }
}

static size_t slots_within(struct timeline *const *timelines, size_t count, size_t limit) {
    size_t slots = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < series_count(timelines[i]); j++) {
            size_t length = series_at(timelines[i], j)->length;
            slots += length < limit ? length : limit;
        }
    return slots;
}

void timelines_fit(struct timeline *const *timelines, size_t count, size_t slots) {
    size_t limit = SERIES_SLOTS_MAX;
    while (limit > 1 && slots_within(timelines, count, limit) > slots)
        limit = limit * 3 / 4;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < series_count(timelines[i]); j++)
            series_thin(series_at(timelines[i], j), limit);
}

void timeline_free(struct timeline *timeline) {
    for (size_t i = 0; i < series_count(timeline); i++)
        series_free(series_at(timeline, i));
}
