#include "core/figures.h"

enum gcs_unit gcs_counter_unit(const char *name) {
    const char *last_word = strrchr(name, '_');
    if (last_word && strcmp(last_word, GCS_TIME_SUFFIX) == 0)
        return GCS_NANOSECONDS;
    return strstr(name, "bytes") ? GCS_BYTES : GCS_NUMBER;
}

void gcs_figures_default(struct gcs_figures *figures, enum gcs_field field, int64_t value) {
    if (gcs_has(figures, field) || value < 0)
        return;
    figures->accuracy[field] = GCS_EXACT;
    figures->values[field].whole = value;
}

void gcs_figures_weaken(struct gcs_figures *figures, enum gcs_field field,
                        enum gcs_accuracy accuracy) {
    if (gcs_has(figures, field))
        figures->accuracy[field] =
            (uint8_t)gcs_accuracy_combine(figures->accuracy[field], accuracy);
}

void gcs_figures_add_pauses(struct gcs_figures *figures, const struct gcs_distribution *pauses) {
    const struct gcs_moments *moments = &pauses->moments;
    if (moments->count == 0)
        return;
    gcs_figures_default(figures, GCS_PAUSES_COUNT, moments->count);
    gcs_figures_default(figures, GCS_PAUSES_TOTAL, moments->sum);
    gcs_figures_default(figures, GCS_PAUSES_MIN, moments->min);
    gcs_figures_default(figures, GCS_PAUSES_MEAN, moments->sum / moments->count);
    gcs_figures_default(figures, GCS_PAUSES_STDDEV, gcs_standard_deviation(moments));
    gcs_figures_default(figures, GCS_PAUSES_P50, gcs_percentile(pauses, 500000));
    gcs_figures_default(figures, GCS_PAUSES_P90, gcs_percentile(pauses, 900000));
    gcs_figures_default(figures, GCS_PAUSES_P99, gcs_percentile(pauses, 990000));
    gcs_figures_default(figures, GCS_PAUSES_P999, gcs_percentile(pauses, 999000));
    gcs_figures_default(figures, GCS_PAUSES_MAX, moments->max);
}

// A number on its way through a formula.
struct quantity {
    int64_t value;
    enum gcs_accuracy accuracy;
};

static struct quantity quantity_of(const struct gcs_figures *figures, enum gcs_field field) {
    return (struct quantity){gcs_max(gcs_whole(figures, field), 0), figures->accuracy[field]};
}

// An absent `part` takes nothing away.
static struct quantity quantity_less(struct quantity whole, struct quantity part) {
    if (whole.accuracy == GCS_ABSENT)
        return whole;
    return (struct quantity){
        gcs_excess(whole.value, part.value),
        gcs_accuracy_combine(whole.accuracy, gcs_accuracy_invert(part.accuracy))};
}

static void derive_ratio(struct gcs_figures *figures, enum gcs_field field, struct quantity over,
                         struct quantity under, double scale) {
    if (over.accuracy == GCS_ABSENT || under.accuracy == GCS_ABSENT || under.value == 0)
        return;
    figures->values[field].real = scale * (double)over.value / (double)under.value;
    figures->accuracy[field] =
        (uint8_t)gcs_accuracy_combine(over.accuracy, gcs_accuracy_invert(under.accuracy));
}

struct clock_fields {
    enum gcs_field init, mut, gc, exit, total, gc_share;
};

static const struct clock_fields cpu_fields = {GCS_INIT_CPU, GCS_MUT_CPU,   GCS_GC_CPU,
                                               GCS_EXIT_CPU, GCS_TOTAL_CPU, GCS_GC_CPU_SHARE};
static const struct clock_fields elapsed_fields = {GCS_INIT_ELAPSED,  GCS_MUT_ELAPSED,
                                                   GCS_GC_ELAPSED,    GCS_EXIT_ELAPSED,
                                                   GCS_TOTAL_ELAPSED, GCS_GC_ELAPSED_SHARE};

static void derive_clock(struct gcs_figures *figures, const struct clock_fields *clock) {
    if (!gcs_has(figures, clock->total) || !gcs_has(figures, clock->gc))
        return;
    struct quantity init = quantity_of(figures, clock->init);
    struct quantity gc = quantity_of(figures, clock->gc);
    struct quantity exit = quantity_of(figures, clock->exit);
    // Parts that were rounded, or read later than the total was, can add up to more than it.
    int64_t *total = &figures->values[clock->total].whole;
    *total = gcs_max(*total, gcs_add(gcs_add(init.value, gc.value), exit.value));

    struct quantity after_init = quantity_less(quantity_of(figures, clock->total), init);
    struct quantity mut = quantity_less(quantity_less(after_init, gc), exit);
    figures->values[clock->mut].whole = mut.value;
    figures->accuracy[clock->mut] = (uint8_t)mut.accuracy;
    derive_ratio(figures, clock->gc_share, gc, after_init, 1);
}

void gcs_figures_derive(struct gcs_figures *figures) {
    derive_clock(figures, &cpu_fields);
    derive_clock(figures, &elapsed_fields);

    const struct clock_fields *clock =
        gcs_has(figures, GCS_MUT_CPU) ? &cpu_fields : &elapsed_fields;
    struct quantity mut = quantity_of(figures, clock->mut);
    struct quantity allocated = quantity_of(figures, GCS_BYTES_ALLOCATED);
    derive_ratio(figures, GCS_PRODUCTIVITY, mut, quantity_of(figures, clock->total), 1);
    derive_ratio(figures, GCS_ALLOCATION_RATE, allocated, mut, 1e9);
    derive_ratio(figures, GCS_PROMOTED_SHARE, quantity_of(figures, GCS_BYTES_PROMOTED), allocated,
                 1);
}
