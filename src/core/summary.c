#include "core/summary.h"

static size_t add_name(struct gcs_name *names, size_t *count, size_t limit, struct gcs_text text) {
    size_t row = *count < limit ? *count : limit;
    gcs_name_set(&names[row], row < limit ? text : GCS_TEXT(GCS_OVERFLOW_NAME));
    *count = row + 1;
    return row;
}

// The row of `text` in a table with `limit` rows and a spare, added if it is new.
static inline size_t name_row(struct gcs_name *names, size_t *count, size_t limit,
                              struct gcs_text text) {
    text = gcs_name_cut(text);
    for (size_t row = 0; row < *count; row++)
        if (gcs_text_equal(gcs_name_text(&names[row]), text))
            return row;
    return add_name(names, count, limit, text);
}

static inline struct gcs_kind_totals *kind_named(struct gcs_summary *summary,
                                                 struct gcs_text name) {
    size_t known = summary->kind_count;
    size_t row = name_row(summary->kind_names, &summary->kind_count, GCS_KINDS_MAX, name);
    if (row == known)
        summary->kinds[row] = (struct gcs_kind_totals){.cpu = GCS_UNKNOWN,
                                                       .elapsed = GCS_UNKNOWN,
                                                       .longest = GCS_UNKNOWN,
                                                       .bytes = GCS_UNKNOWN};
    return &summary->kinds[row];
}

static inline int64_t *cause_named(struct gcs_summary *summary, struct gcs_text name) {
    return &summary->causes[name_row(summary->cause_names, &summary->cause_count, GCS_CAUSES_MAX,
                                     name)];
}

static int64_t *counter_named(struct gcs_summary *summary, struct gcs_text name) {
    size_t row = name_row(summary->counter_names, &summary->counter_count, GCS_COUNTERS_MAX, name);
    return &summary->counters[row];
}

static inline void add_to_sum(struct gcs_summary *summary, enum gcs_field field, int64_t amount) {
    if (amount < 0)
        return;
    summary->present |= UINT64_C(1) << field;
    summary->figures[field] = gcs_add(summary->figures[field], amount);
}

static inline void add_to_peak(struct gcs_summary *summary, enum gcs_field field, int64_t amount) {
    if (amount < 0)
        return;
    summary->present |= UINT64_C(1) << field;
    summary->figures[field] = gcs_max(summary->figures[field], amount);
}

static void add_by_rule(struct gcs_summary *summary, enum gcs_field field, int64_t amount) {
    if (gcs_fields[field].merge == GCS_SUM)
        add_to_sum(summary, field, amount);
    else if (gcs_fields[field].merge == GCS_PEAK)
        add_to_peak(summary, field, amount);
}

static void add_sizes(struct gcs_summary *summary, const struct gcs_event *event) {
    add_to_sum(summary, GCS_BYTES_ALLOCATED, gcs_event_get(event, GCS_ALLOCATED));
    add_to_sum(summary, GCS_BYTES_COLLECTED, gcs_event_get(event, GCS_COLLECTED));
    add_to_sum(summary, GCS_BYTES_COPIED, gcs_event_get(event, GCS_COPIED));
    add_to_sum(summary, GCS_BYTES_PROMOTED, gcs_event_get(event, GCS_PROMOTED));
    add_to_peak(summary, GCS_BYTES_MAX_HEAP, gcs_event_get(event, GCS_HEAP_BEFORE));
    add_to_peak(summary, GCS_BYTES_MAX_HEAP, gcs_event_get(event, GCS_HEAP_AFTER));
    add_to_peak(summary, GCS_BYTES_MAX_LIVE, gcs_event_get(event, GCS_LIVE));
    add_to_peak(summary, GCS_BYTES_MAX_SLOP, gcs_event_get(event, GCS_SLOP));
    add_to_peak(summary, GCS_BYTES_PEAK_MEMORY, gcs_event_get(event, GCS_COMMITTED));
}

static inline void add_gc_time(struct gcs_summary *summary, struct gcs_kind_totals *kind,
                               const struct gcs_event *event) {
    int64_t elapsed = gcs_event_get(event, GCS_ELAPSED);
    int64_t cpu = gcs_event_get(event, GCS_CPU);
    add_to_sum(summary, GCS_GC_ELAPSED, elapsed);
    add_to_sum(summary, GCS_GC_CPU, cpu);
    if (kind) {
        gcs_accumulate(&kind->elapsed, elapsed);
        gcs_accumulate(&kind->cpu, cpu);
    }
}

static void add_pause(struct gcs_summary *summary, struct gcs_kind_totals *kind,
                      const struct gcs_event *event) {
    int64_t elapsed = event->values[GCS_ELAPSED];
    add_gc_time(summary, kind, event);
    gcs_histogram_add(&summary->pauses, elapsed);
    summary->pauses_without_cpu += !gcs_event_has(event, GCS_CPU);
    if (kind) {
        kind->pauses++;
        kind->longest = gcs_max(kind->longest, elapsed);
    }
}

static inline void add_collections(struct gcs_summary *summary, struct gcs_kind_totals *kind,
                                   const struct gcs_event *event, int64_t count) {
    add_to_sum(summary, GCS_COLLECTIONS_COUNT, count);
    if (event->flags & GCS_FORCED)
        add_to_sum(summary, GCS_COLLECTIONS_FORCED, count);
    if (event->flags & GCS_COMPACTED)
        add_to_sum(summary, GCS_COLLECTIONS_COMPACTIONS, count);
    if (event->cause.length > 0)
        gcs_accumulate(cause_named(summary, event->cause), count);
    if (kind)
        gcs_accumulate(&kind->count, count);
}

static void add_collector_work(struct gcs_summary *summary, const struct gcs_event *event) {
    struct gcs_kind_totals *kind = NULL;
    if (event->name.length > 0) {
        kind = kind_named(summary, event->name);
        kind->major = (event->flags & GCS_MAJOR) || (kind->major && !(event->flags & GCS_TOTAL));
        gcs_accumulate(&kind->bytes, gcs_event_get(event, GCS_COPIED));
    }
    // The sizes are numbered after all that a mere pause has.
    if (event->present >> GCS_ALLOCATED)
        add_sizes(summary, event);
    if (gcs_event_is_pause(event))
        add_pause(summary, kind, event);
    if (event->type == GCS_EVENT_COLLECTION)
        add_collections(summary, kind, event, 1);
    if (event->type == GCS_EVENT_TALLY) {
        int64_t count = gcs_event_collections(event);
        add_collections(summary, kind, event, count);
        add_gc_time(summary, kind, event);
        gcs_accumulate(&summary->tallied, count);
    }
}

static void add_figure(struct gcs_summary *summary, const struct gcs_event *event) {
    if (event->subject >= GCS_FIELD_COUNT || !gcs_event_has(event, GCS_AMOUNT))
        return;
    if (event->flags & GCS_TOTAL)
        summary->figures[event->subject] = 0;
    add_by_rule(summary, event->subject, event->values[GCS_AMOUNT]);
}

static void add_counter(struct gcs_summary *summary, const struct gcs_event *event) {
    if (!gcs_event_has(event, GCS_AMOUNT))
        return;
    int64_t *counter = counter_named(summary, event->name);
    *counter = gcs_add(event->flags & GCS_TOTAL ? 0 : *counter, event->values[GCS_AMOUNT]);
}

void gcs_summary_add(struct gcs_summary *summary, const struct gcs_event *event) {
    switch (event->type) {
    case GCS_EVENT_COLLECTION:
    case GCS_EVENT_PAUSE:
    case GCS_EVENT_TALLY:
        add_collector_work(summary, event);
        break;
    case GCS_EVENT_CONCURRENT:
        add_to_sum(summary, GCS_CONCURRENT_ELAPSED, gcs_event_get(event, GCS_ELAPSED));
        add_to_sum(summary, GCS_CONCURRENT_CPU, gcs_event_get(event, GCS_CPU));
        break;
    case GCS_EVENT_SAMPLE:
        add_sizes(summary, event);
        break;
    case GCS_EVENT_FIGURE:
        add_figure(summary, event);
        break;
    case GCS_EVENT_COUNTER:
        add_counter(summary, event);
        break;
    default:
        break;
    }
}

static void merge_kind(struct gcs_kind_totals *into, const struct gcs_kind_totals *from) {
    into->major |= from->major;
    gcs_accumulate(&into->count, from->count);
    gcs_accumulate(&into->pauses, from->pauses);
    gcs_accumulate(&into->cpu, from->cpu);
    gcs_accumulate(&into->elapsed, from->elapsed);
    gcs_accumulate(&into->bytes, from->bytes);
    into->longest = gcs_max(into->longest, from->longest);
}

void gcs_summary_merge(struct gcs_summary *into, const struct gcs_summary *from) {
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
        add_by_rule(into, field, gcs_summary_get(from, field));
    gcs_accumulate(&into->pauses_without_cpu, from->pauses_without_cpu);
    gcs_accumulate(&into->tallied, from->tallied);
    for (size_t i = 0; i < from->kind_count; i++)
        merge_kind(kind_named(into, gcs_name_text(&from->kind_names[i])), &from->kinds[i]);
    for (size_t i = 0; i < from->cause_count; i++)
        gcs_accumulate(cause_named(into, gcs_name_text(&from->cause_names[i])), from->causes[i]);
    for (size_t i = 0; i < from->counter_count; i++)
        gcs_accumulate(counter_named(into, gcs_name_text(&from->counter_names[i])),
                       from->counters[i]);
    gcs_histogram_merge(&into->pauses, &from->pauses);
}

void gcs_summary_clear(struct gcs_summary *summary) {
    memset(summary, 0, offsetof(struct gcs_summary, pauses));
    gcs_histogram_clear(&summary->pauses);
}

int64_t gcs_summary_current(struct gcs_summary *summary, const struct gcs_event *event) {
    if (event->type == GCS_EVENT_COUNTER)
        return *counter_named(summary, event->name);
    return event->subject < GCS_FIELD_COUNT ? summary->figures[event->subject] : 0;
}

bool gcs_summary_overflowed(const struct gcs_summary *summary) {
    return summary->kind_count > GCS_KINDS_MAX || summary->cause_count > GCS_CAUSES_MAX ||
           summary->counter_count > GCS_COUNTERS_MAX;
}
