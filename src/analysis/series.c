#include "analysis/series.h"

#include <stdlib.h>

#include "core/field.h"
#include "system/memory.h"

// Two times share a slot of any width above this.
static uint64_t separation(const struct slot *a, const struct slot *b) {
    return (uint64_t)a->last_time ^ (uint64_t)b->last_time;
}

static inline void merge(struct slot *into, const struct slot *from) {
    if (from->highest.value > into->highest.value)
        into->highest = from->highest;
    if (from->lowest.value < into->lowest.value)
        into->lowest = from->lowest;
    into->last_time = gcs_max(into->last_time, from->last_time);
    into->count += from->count;
    into->sum = gcs_add(into->sum, from->sum);
}

static inline void append(struct series *series, const struct slot *slot) {
    if (series->length > 0) {
        struct slot *last = &series->slots[series->length - 1];
        if (separation(last, slot) < series->width) {
            merge(last, slot);
            return;
        }
        series->is_unordered |= slot->last_time < last->last_time;
    }
    series->slots[series->length++] = *slot;
}

static int earliest_first(const void *left, const void *right) {
    const struct slot *a = left;
    const struct slot *b = right;
    return (a->last_time > b->last_time) - (a->last_time < b->last_time);
}

// The narrowest width that leaves at most `limit` of the ordered slots.
static uint64_t width_for(const struct series *series, size_t limit) {
    size_t merged_by[64] = {0}; // the neighbours that each power of two is the first to join
    for (size_t i = 1; i < series->length; i++) {
        uint64_t apart = separation(&series->slots[i - 1], &series->slots[i]);
        merged_by[apart > 0 ? 64 - __builtin_clzll(apart) : 0]++;
    }
    int power = 0;
    for (size_t left = series->length - merged_by[0]; left > limit;)
        left -= merged_by[++power];
    uint64_t width = UINT64_C(1) << power;
    return width > series->width ? width : series->width;
}

void series_thin(struct series *series, size_t limit) {
    if (series->is_unordered)
        qsort(series->slots, series->length, sizeof *series->slots, earliest_first);
    series->is_unordered = false;
    if (series->length > limit)
        series->width = width_for(series, limit);
    if (series->width == 0)
        return;
    size_t length = series->length;
    series->length = 0;
    for (size_t i = 0; i < length; i++)
        append(series, &series->slots[i]);
}

void series_add(struct series *series, struct point point) {
    if (series->length == SERIES_SLOTS_MAX)
        series_thin(series, SERIES_SLOTS_MAX * 3 / 4);
    series->slots =
        make_room(series->slots, &series->capacity, series->length, sizeof *series->slots);
    append(series, &(struct slot){point, point, point.time, 1, point.value});
}

void series_free(struct series *series) { free(series->slots); }
