#include "core/layouts/familiar.h"

#include <inttypes.h>

struct gcs_phase_times gcs_phase_times(const struct gcs_figures *figures) {
    bool only_elapsed = gcs_has(figures, GCS_MUT_ELAPSED) ||
                        (gcs_has(figures, GCS_GC_ELAPSED) && !gcs_has(figures, GCS_GC_CPU));
    bool cpu = gcs_has(figures, GCS_MUT_CPU) || !only_elapsed;
    return (struct gcs_phase_times){
        .is_cpu = cpu,
        .init = gcs_whole(figures, cpu ? GCS_INIT_CPU : GCS_INIT_ELAPSED),
        .mut = gcs_whole(figures, cpu ? GCS_MUT_CPU : GCS_MUT_ELAPSED),
        .gc = gcs_whole(figures, cpu ? GCS_GC_CPU : GCS_GC_ELAPSED),
        .exit = gcs_whole(figures, cpu ? GCS_EXIT_CPU : GCS_EXIT_ELAPSED),
        .total = gcs_whole(figures, cpu ? GCS_TOTAL_CPU : GCS_TOTAL_ELAPSED),
    };
}

bool gcs_kind_is_minor(const struct gcs_kind *kind) { return !kind->totals.major; }
bool gcs_kind_is_major(const struct gcs_kind *kind) { return kind->totals.major; }

static int64_t add_if_both_known(int64_t a, int64_t b) {
    return a < 0 || b < 0 ? GCS_UNKNOWN : gcs_add(a, b);
}

struct gcs_kind_group gcs_group_kinds(const struct gcs_statistics *statistics,
                                      gcs_kind_test *belongs) {
    if (statistics->kind_count == 0 && gcs_whole(&statistics->figures, GCS_COLLECTIONS_COUNT) != 0)
        return (struct gcs_kind_group){GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN};
    struct gcs_kind_group group = {0};
    for (size_t i = 0; i < statistics->kind_count; i++) {
        const struct gcs_kind_totals *kind = &statistics->kinds[i].totals;
        if (!belongs(&statistics->kinds[i]) || (kind->count == 0 && kind->pauses == 0))
            continue;
        group.count = gcs_add(group.count, kind->count);
        group.cpu = add_if_both_known(group.cpu, kind->cpu);
        group.elapsed = add_if_both_known(group.elapsed, kind->elapsed);
        group.bytes = add_if_both_known(group.bytes, kind->bytes);
    }
    return group;
}

double gcs_ratio(int64_t over, int64_t under) {
    if (over < 0 || under < 0)
        return GCS_UNKNOWN;
    return under == 0 ? 0 : (double)over / (double)under;
}

int64_t gcs_whole_units(int64_t amount, int64_t unit) {
    if (amount < 0 || unit < 0)
        return GCS_UNKNOWN;
    return unit == 0 ? 0 : amount / unit;
}

int64_t gcs_round_down(double number) {
    if (number < 0)
        return GCS_UNKNOWN;
    return number < 0x1p63 ? (int64_t)number : INT64_MAX;
}

int64_t gcs_round(double number) { return gcs_round_down(number < 0 ? number : number + 0.5); }

struct gcs_string gcs_format_digits(int64_t number) {
    struct gcs_string digits = {"-"};
    if (number >= 0)
        snprintf(digits.text, sizeof digits.text, "%" PRId64, number);
    return digits;
}

struct gcs_string gcs_format_in(int64_t amount, int64_t unit, int decimals) {
    return gcs_format_fixed(gcs_ratio(amount, unit), decimals);
}

struct gcs_string gcs_format_percent(int64_t part, int64_t whole, int decimals) {
    return gcs_format_fixed(100 * gcs_ratio(part, whole), decimals);
}
