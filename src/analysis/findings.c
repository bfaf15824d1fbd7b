#include "analysis/findings.h"

#include <stdio.h>

#include "core/clock.h"
#include "core/format.h"
#include "runtimes/table.h"

#define MEBIBYTE (INT64_C(1) << 20)
// Nobody is helped by advice on less time than this.
#define NOTICEABLE (100 * GCS_MILLISECOND)

struct evidence {
    const struct gcs_report *report;
    const struct gcs_figures *figures;
    const struct trend *trend;
    struct gcs_style style;
};

#define SAY(finding, ...) (snprintf((finding)->text, sizeof(finding)->text, __VA_ARGS__) > 0)

static struct gcs_string duration(const struct evidence *evidence, int64_t nanoseconds) {
    return gcs_format_duration(nanoseconds, evidence->style);
}

static struct gcs_string figure(const struct evidence *evidence, enum gcs_field field) {
    return gcs_format_field(evidence->figures, field, evidence->style);
}

// Whether a figure is at least `threshold`, and is not merely a ceiling.
static bool reaches(const struct gcs_figures *figures, enum gcs_field field, double threshold) {
    return gcs_real(figures, field) >= threshold && figures->accuracy[field] != GCS_UPPER_BOUND;
}

static int64_t least_of(const int64_t *values, size_t from, size_t to) {
    int64_t least = values[from];
    for (size_t i = from; i < to; i++)
        least = gcs_min(least, values[i]);
    return least;
}

// A heap that is filled and then stays level has not kept growing, so each third of the collections
// must start above the one before, the growth must last to the end, and so must the collections.
static bool find_growing_heap(struct finding *finding, const struct evidence *evidence) {
    const struct trend *trend = evidence->trend;
    size_t count = trend->live_count;
    if (count < 6)
        return false;
    double first = (double)least_of(trend->live, 0, count / 3);
    double middle = (double)least_of(trend->live, count / 3, 2 * count / 3);
    double last = (double)least_of(trend->live, 2 * count / 3, count);
    double end = (double)trend->last_live;
    int64_t total = gcs_whole(evidence->figures, GCS_TOTAL_ELAPSED);
    bool is_recent =
        trend->last_live_time < 0 ||
        gcs_excess(trend->last_live_time, gcs_max(evidence->report->origin, 0)) >= total / 2;
    return middle > 1.1 * first && last > 1.1 * middle && end > 1.1 * last && end > 2 * first &&
           end - first >= 32 * MEBIBYTE && is_recent &&
           SAY(finding, "The live heap kept growing, from %s to %s over %s major collections.",
               gcs_format_size((int64_t)first).text, gcs_format_size(trend->last_live).text,
               gcs_format_whole(trend->majors).text);
}

static bool find_repeated_full(struct finding *finding, const struct evidence *evidence) {
    const struct streak *streak = &evidence->trend->worst_streak;
    return streak->paused >= NOTICEABLE &&
           SAY(finding, "%s full collections ran back to back, and took %s of %s.",
               gcs_format_whole(streak->count).text, duration(evidence, streak->paused).text,
               duration(evidence, gcs_max(streak->end - streak->start, streak->paused)).text);
}

static bool find_forced(struct finding *finding, const struct evidence *evidence) {
    const struct trend *trend = evidence->trend;
    int64_t total = gcs_whole(evidence->figures, GCS_TOTAL_ELAPSED);
    return trend->forced_count >= 3 && trend->forced_time >= NOTICEABLE && total > 0 &&
           trend->forced_time >= total / 10 &&
           SAY(finding, "The program asked for %s collections, which took %s, or %s of the run.",
               gcs_format_whole(trend->forced_count).text,
               duration(evidence, trend->forced_time).text,
               gcs_format_share((double)trend->forced_time / (double)total).text);
}

static bool find_high_share(struct finding *finding, const struct evidence *evidence) {
    const struct gcs_figures *figures = evidence->figures;
    // On a busy machine a pause can be long without having done much, so CPU time must agree.
    bool cpu_agrees =
        !gcs_has(figures, GCS_GC_CPU_SHARE) || reaches(figures, GCS_GC_CPU_SHARE, 0.15);
    // Collections that the program asked for have a finding, and a remedy, of their own.
    bool is_forced = evidence->trend->forced_time > gcs_whole(figures, GCS_GC_ELAPSED) / 4 * 3;
    if (reaches(figures, GCS_GC_ELAPSED_SHARE, 0.25) &&
        reaches(figures, GCS_GC_ELAPSED, NOTICEABLE) && cpu_agrees && !is_forced)
        return SAY(finding, "The collector paused the program for %s of the run%s (%s).",
                   figure(evidence, GCS_GC_ELAPSED_SHARE).text,
                   gcs_init_is_long(figures) ? " after INIT" : "",
                   figure(evidence, GCS_GC_ELAPSED).text);
    double cpu = gcs_real(figures, GCS_TOTAL_CPU);
    return cpu > 0 && reaches(figures, GCS_CONCURRENT_CPU, 0.25 * cpu) &&
           reaches(figures, GCS_CONCURRENT_CPU, NOTICEABLE) &&
           SAY(finding, "The collector took %s of the CPU time (%s) beside the running program.",
               gcs_format_share(gcs_real(figures, GCS_CONCURRENT_CPU) / cpu).text,
               figure(evidence, GCS_CONCURRENT_CPU).text);
}

static bool find_high_promotion(struct finding *finding, const struct evidence *evidence) {
    const struct gcs_figures *figures = evidence->figures;
    return gcs_real(figures, GCS_PROMOTED_SHARE) >= 0.3 &&
           reaches(figures, GCS_BYTES_PROMOTED, 64 * MEBIBYTE) &&
           reaches(figures, GCS_GC_ELAPSED_SHARE, 0.1) &&
           reaches(figures, GCS_GC_ELAPSED, NOTICEABLE) &&
           SAY(finding, "%s of what was allocated (%s) outlived the young generation.",
               figure(evidence, GCS_PROMOTED_SHARE).text,
               figure(evidence, GCS_BYTES_PROMOTED).text);
}

static bool find_outliers(struct finding *finding, const struct evidence *evidence) {
    const struct gcs_distribution *pauses = &evidence->report->total.pauses;
    int64_t usual = gcs_percentile(pauses, 900000);
    int64_t count = 0;
    for (size_t i = pauses->length; i > 0 && pauses->buckets[i - 1].value / 20 >= usual &&
                                    pauses->buckets[i - 1].value >= NOTICEABLE;
         i--)
        count += pauses->buckets[i - 1].count;
    return pauses->moments.count >= 20 && count > 0 &&
           SAY(finding, "%s of %s pauses took %s%s, while nine in ten took %s or less.",
               gcs_format_whole(count).text, gcs_format_whole(pauses->moments.count).text,
               count > 1 ? "up to " : "", duration(evidence, pauses->moments.max).text,
               duration(evidence, usual).text);
}

size_t findings_of(struct finding findings[FINDINGS_MAX], const struct gcs_report *report,
                   const struct trend *trend) {
    const struct runtime *runtime = runtime_named(report->runtime);
    const struct advice advice = runtime ? runtime->advice : (struct advice){0};
    const struct {
        const char *name;
        bool (*find)(struct finding *finding, const struct evidence *evidence);
        const char *advice;
    } rules[FINDINGS_MAX] = {
        {"repeated_full_collections", find_repeated_full, advice.repeated_full_collections},
        {"growing_heap", find_growing_heap, advice.growing_heap},
        {"forced_collections", find_forced, advice.forced_collections},
        {"high_gc_share", find_high_share, advice.high_gc_share},
        {"high_promotion", find_high_promotion, advice.high_promotion},
        {"long_pauses", find_outliers, advice.long_pauses},
    };
    struct evidence in_ascii = {report, &report->total.figures, trend, {.unicode = false}};
    struct evidence in_unicode = {report, &report->total.figures, trend, {.unicode = true}};
    size_t count = 0;
    for (size_t i = 0; i < FINDINGS_MAX && !report->unobserved; i++) {
        struct finding *finding = &findings[count];
        *finding = (struct finding){.name = rules[i].name, .advice = rules[i].advice};
        if (!rules[i].find(finding, &in_ascii))
            continue;
        memcpy(finding->ascii_text, finding->text, sizeof finding->text);
        count += rules[i].find(finding, &in_unicode);
    }
    return count;
}
