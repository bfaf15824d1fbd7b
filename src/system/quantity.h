// Numbers with units, as users type them: 10ms, 1.5GB, 64MiB, 5%.
#ifndef SYSTEM_QUANTITY_H
#define SYSTEM_QUANTITY_H

#include "core/field.h"
#include "system/problem.h"

// Gives bytes, nanoseconds or a share of 1. A bare number is in those same units.
bool parse_quantity(const char *text, enum gcs_unit unit, double *value, struct problem *problem);

// Gives nanoseconds. A bare number is seconds.
bool parse_duration(const char *text, int64_t *nanoseconds, struct problem *problem);

// A whole number from `least` to `most`.
bool parse_whole(const char *text, int64_t least, int64_t most, int64_t *value,
                 struct problem *problem);

#endif
