#include "core/coverage.h"

#include <stdlib.h>
#include <string.h>

#include "core/field.h"

enum { COVERAGE_FIRST_CAPACITY = 64, COVERAGE_USUAL_LIMIT = 32768 };

void gcs_coverage_forget(struct gcs_coverage *coverage, size_t count) {
    coverage->horizon = coverage->recent[count - 1].end;
    coverage->length -= count;
    memmove(coverage->recent, coverage->recent + count,
            coverage->length * sizeof *coverage->recent);
}

// Grows the window or, at its limit, forgets the older half.
static bool make_coverage_room(struct gcs_coverage *coverage) {
    if (coverage->length < coverage->capacity)
        return true;
    if (coverage->capacity < (coverage->limit ? coverage->limit : COVERAGE_USUAL_LIMIT)) {
        size_t capacity = coverage->capacity ? 2 * coverage->capacity : COVERAGE_FIRST_CAPACITY;
        struct gcs_interval *grown = realloc(coverage->recent, capacity * sizeof *grown);
        if (!grown)
            return false;
        coverage->recent = grown;
        coverage->capacity = capacity;
        return true;
    }
    gcs_coverage_forget(coverage, coverage->length / 2);
    return true;
}

int64_t gcs_coverage_add(struct gcs_coverage *coverage, struct gcs_interval interval) {
    if (!make_coverage_room(coverage)) {
        coverage->missed = true;
        return 0;
    }
    if (interval.start < coverage->horizon) {
        coverage->missed = true;
        interval.start = coverage->horizon;
    }
    if (interval.end <= interval.start)
        return 0;

    struct gcs_interval *recent = coverage->recent;
    size_t after = coverage->length;
    while (after > 0 && recent[after - 1].start > interval.end)
        after--;
    size_t first = after;
    int64_t covered = 0;
    for (; first > 0 && recent[first - 1].end >= interval.start; first--) {
        const struct gcs_interval *met = &recent[first - 1];
        covered += met->end - met->start;
        interval.start = gcs_min(interval.start, met->start);
        interval.end = gcs_max(interval.end, met->end);
    }
    size_t later = coverage->length - after;
    if (later > 0)
        memmove(&recent[first + 1], &recent[after], later * sizeof *recent);
    recent[first] = interval;
    coverage->length = first + 1 + later;
    return interval.end - interval.start - covered;
}

void gcs_coverage_free(struct gcs_coverage *coverage) {
    free(coverage->recent);
    *coverage = (struct gcs_coverage){0};
}
