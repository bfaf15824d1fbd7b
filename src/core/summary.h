// The running totals of one thread or one process. Folding an event in allocates nothing.
#ifndef GCS_SUMMARY_H
#define GCS_SUMMARY_H

#include "core/event.h"
#include "core/histogram.h"

enum {
    GCS_NAME_MAX = 63, // longer names are cut
    GCS_KINDS_MAX = 32,
    GCS_CAUSES_MAX = 128,
    GCS_COUNTERS_MAX = 64,
};

// What is counted under a name that found its table full.
#define GCS_OVERFLOW_NAME "(other)"

struct gcs_name {
    uint8_t length;
    char bytes[GCS_NAME_MAX];
};

struct gcs_kind_totals {
    bool major;
    int64_t count;
    int64_t pauses;
    int64_t cpu, elapsed, longest, bytes; // each may be GCS_UNKNOWN
};

// All zeros is empty. Each table has a spare row for GCS_OVERFLOW_NAME.
struct gcs_summary {
    uint64_t present; // a bit for each gcs_field
    int64_t figures[GCS_FIELD_COUNT];
    int64_t pauses_without_cpu;
    int64_t tallied; // collections that were not seen one by one

    size_t kind_count, cause_count, counter_count;
    struct gcs_kind_totals kinds[GCS_KINDS_MAX + 1];
    struct gcs_name kind_names[GCS_KINDS_MAX + 1];
    int64_t causes[GCS_CAUSES_MAX + 1];
    struct gcs_name cause_names[GCS_CAUSES_MAX + 1];
    int64_t counters[GCS_COUNTERS_MAX + 1];
    struct gcs_name counter_names[GCS_COUNTERS_MAX + 1];

    struct gcs_histogram pauses;
};

_Static_assert(GCS_FIELD_COUNT <= 64, "gcs_summary.present needs a bit for each field");

static inline struct gcs_text gcs_name_text(const struct gcs_name *name) {
    return (struct gcs_text){name->bytes, name->length};
}

static inline struct gcs_text gcs_name_cut(struct gcs_text text) {
    return (struct gcs_text){text.bytes, text.length < GCS_NAME_MAX ? text.length : GCS_NAME_MAX};
}

static inline void gcs_name_set(struct gcs_name *name, struct gcs_text text) {
    name->length = (uint8_t)gcs_name_cut(text).length;
    if (name->length > 0)
        memcpy(name->bytes, text.bytes, name->length);
}

static inline int64_t gcs_summary_get(const struct gcs_summary *summary, enum gcs_field field) {
    return summary->present >> field & 1U ? summary->figures[field] : GCS_UNKNOWN;
}

// Folds in a collection, pause, concurrent phase, tally, sample, figure or counter, whatever its
// thread, and ignores other events.
void gcs_summary_add(struct gcs_summary *summary, const struct gcs_event *event);

// The result is as if `into` had been given the events of both, provided that none had GCS_TOTAL.
void gcs_summary_merge(struct gcs_summary *into, const struct gcs_summary *from);

void gcs_summary_clear(struct gcs_summary *summary);

// What a FIGURE or COUNTER event would replace; 0 if there is nothing yet.
int64_t gcs_summary_current(struct gcs_summary *summary, const struct gcs_event *event);

// Whether a table of names ran out of rows.
bool gcs_summary_overflowed(const struct gcs_summary *summary);

#endif
