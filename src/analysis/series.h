// Readings of one quantity over time, in bounded memory.
//
// When there are too many, time is cut into slots of equal width and the readings in each become
// one. A slot keeps its highest and lowest reading and their sum, so no extreme or total is lost.
#ifndef ANALYSIS_SERIES_H
#define ANALYSIS_SERIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SERIES_SLOTS_MAX = 8192 };

// One reading. Neither is negative.
struct point {
    int64_t time, value;
};

struct slot {
    struct point highest, lowest;
    int64_t last_time;
    int64_t count, sum;
};

// All zeros is empty.
struct series {
    struct slot *slots;
    size_t length, capacity;
    uint64_t width; // of a slot: a power of two, or 0 while each reading has its own
    bool is_unordered;
};

void series_add(struct series *series, struct point point);

// Leaves at most `limit` slots (1 or more), in order of time.
void series_thin(struct series *series, size_t limit);

void series_free(struct series *series);

#endif
