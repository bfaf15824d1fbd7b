// A value for each field that was measured, and the formulas that derive the rest.
#ifndef GCS_FIGURES_H
#define GCS_FIGURES_H

#include "core/event.h"
#include "core/histogram.h"

// All zeros has every field absent.
struct gcs_figures {
    uint8_t accuracy[GCS_FIELD_COUNT];
    union {
        int64_t whole;
        double real; // where gcs_field_is_real
    } values[GCS_FIELD_COUNT];
};

static inline bool gcs_has(const struct gcs_figures *figures, enum gcs_field field) {
    return figures->accuracy[field] != GCS_ABSENT;
}

// For a field that is not real. GCS_UNKNOWN if it is absent.
static inline int64_t gcs_whole(const struct gcs_figures *figures, enum gcs_field field) {
    return gcs_has(figures, field) ? figures->values[field].whole : GCS_UNKNOWN;
}

// For any field. Negative if it is absent.
static inline double gcs_real(const struct gcs_figures *figures, enum gcs_field field) {
    return gcs_has(figures, field) && gcs_field_is_real(field) ? figures->values[field].real
                                                               : (double)gcs_whole(figures, field);
}

// A counter's name tells its unit.
#define GCS_TIME_SUFFIX "_ns"
enum gcs_unit gcs_counter_unit(const char *name);

// Gives an absent field an exact value, unless that is unknown too.
void gcs_figures_default(struct gcs_figures *figures, enum gcs_field field, int64_t value);

// Makes a present field no more accurate than `accuracy`.
void gcs_figures_weaken(struct gcs_figures *figures, enum gcs_field field,
                        enum gcs_accuracy accuracy);

// Fills in the pause fields that are absent.
void gcs_figures_add_pauses(struct gcs_figures *figures, const struct gcs_distribution *pauses);

// Whether INIT is so long that a GC share, which leaves it out, would be misread as one of the run.
static inline bool gcs_init_is_long(const struct gcs_figures *figures) {
    return gcs_whole(figures, GCS_INIT_ELAPSED) > gcs_whole(figures, GCS_TOTAL_ELAPSED) / 20;
}

// Works out MUT and the rates. Each is as accurate as its inputs allow.
void gcs_figures_derive(struct gcs_figures *figures);

#endif
