// What text decoders share: lines, and the numbers in them. scan.rules has the matching patterns.
//
// Each reader takes the first character of a number that a rule has matched, and stops by itself at
// the line's '\n' or before. It gives GCS_UNKNOWN for NULL (a tag that did not match) and for a
// number that is too large. A decimal mark may be a point or a comma.
#ifndef RUNTIMES_SCAN_H
#define RUNTIMES_SCAN_H

#include "core/clock.h"
#include "core/event.h"

// re2c lists the temporaries of a whole file for each scanner in it.
#define SCAN_TAG(name) __attribute__((unused)) const char *(name) = NULL

#define SCAN_KIB (INT64_C(1) << 10)
#define SCAN_MIB (INT64_C(1) << 20)
#define SCAN_GIB (INT64_C(1) << 30)

// The start of the line after the one that holds `at`, or `end`:
//     for (const char *line = begin; line < end; line = scan_next_line(line, end))
// Pass a scanner's cursor, if it has not gone past the '\n', to save reading a line twice.
static inline const char *scan_next_line(const char *at, const char *end) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline + 1 : end;
}

// The start of the line that holds `at`.
static inline const char *scan_line_start(const char *begin, const char *at) {
    const char *newline = memrchr(begin, '\n', (size_t)(at - begin));
    return newline ? newline + 1 : begin;
}

// The first `wanted` between `begin` and `end`, or NULL.
static inline const char *scan_find(const char *begin, const char *end, struct gcs_text wanted) {
    return memmem(begin, (size_t)(end - begin), wanted.bytes, wanted.length);
}

static inline bool scan_is_digit(char c) { return c >= '0' && c <= '9'; }

// The largest number that is read, so that two can be added. As a time it is the year 2116.
#define SCAN_MAX (INT64_MAX / 2 - SCAN_GIB)

static inline int64_t scan_multiply(int64_t number, int64_t unit) {
    int64_t product = 0;
    return number < 0 || __builtin_mul_overflow(number, unit, &product) || product > SCAN_MAX
               ? GCS_UNKNOWN
               : product;
}

// Reads digits, and moves `*cursor` past them.
static inline int64_t scan_take_whole(const char **cursor) {
    const char *first = *cursor;
    const char *at = first;
    uint64_t number = 0;
    for (; scan_is_digit(*at); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    *cursor = at;
    return at - first > 19 || number > SCAN_MAX ? GCS_UNKNOWN : (int64_t)number;
}

// Reads "12", "12.5" or "12,5" as that many of `unit` (at most SCAN_GIB), to nine decimal places,
// and moves `*cursor` past it.
__attribute__((always_inline)) static inline int64_t scan_take_scaled(const char **cursor,
                                                                      int64_t unit) {
    int64_t whole = scan_multiply(scan_take_whole(cursor), unit);
    const char *at = *cursor;
    if ((*at != '.' && *at != ',') || !scan_is_digit(at[1]))
        return whole;
    uint64_t fraction = 0;
    uint64_t power = 1;
    for (at++; scan_is_digit(*at); at++)
        if (power < GCS_SECOND) {
            fraction = fraction * 10 + (uint64_t)(*at - '0');
            power *= 10;
        }
    *cursor = at;
    // Most logs give three places, and dividing by a constant is several times faster.
    uint64_t scaled = fraction * (uint64_t)unit;
    return whole < 0 ? whole : whole + (int64_t)(power == 1000 ? scaled / 1000 : scaled / power);
}

// "1234"
static inline int64_t scan_whole(const char *at) { return at ? scan_take_whole(&at) : GCS_UNKNOWN; }

// "12.5" of a known unit: scan_scaled(at, GCS_MILLISECOND) gives nanoseconds.
static inline int64_t scan_scaled(const char *at, int64_t unit) {
    return at ? scan_take_scaled(&at, unit) : GCS_UNKNOWN;
}

// Where the unit of the number at `at` begins, after at most one space.
static inline const char *scan_unit_of(const char *at) {
    while (scan_is_digit(*at) || ((*at == '.' || *at == ',') && scan_is_digit(at[1])))
        at++;
    return at + (*at == ' ');
}

// "512K", "1.5 MB" or "96B", in bytes. K is 1024. Without a unit it is bytes.
static inline int64_t scan_size(const char *at) {
    if (!at)
        return GCS_UNKNOWN;
    const char *unit = at;
    int64_t whole = scan_take_whole(&unit);
    if (*unit == 'K' || *unit == 'M')
        return scan_multiply(whole, *unit == 'K' ? SCAN_KIB : SCAN_MIB);
    switch (*scan_unit_of(unit)) {
    case 'K':
    case 'k':
        return scan_scaled(at, SCAN_KIB);
    case 'M':
        return scan_scaled(at, SCAN_MIB);
    case 'G':
        return scan_scaled(at, SCAN_GIB);
    case 'T':
        return scan_multiply(scan_scaled(at, SCAN_GIB), SCAN_KIB);
    default:
        return scan_scaled(at, 1);
    }
}

// "1.5ms", "12 us", "300ns", "0.25s" or "0,25 secs", in nanoseconds. Without a unit it is seconds.
static inline int64_t scan_duration(const char *at) {
    if (!at)
        return GCS_UNKNOWN;
    switch (*scan_unit_of(at)) {
    case 'n':
        return scan_scaled(at, 1);
    case 'u':
        return scan_scaled(at, GCS_MICROSECOND);
    case 'm':
        return scan_scaled(at, GCS_MILLISECOND);
    default:
        return scan_scaled(at, GCS_SECOND);
    }
}

// "1,234,567" or "1.234.567"
static inline int64_t scan_grouped(const char *at) {
    if (!at)
        return GCS_UNKNOWN;
    int64_t number = scan_take_whole(&at);
    while (number >= 0 && (*at == ',' || *at == '.') && scan_is_digit(at[1])) {
        at++;
        int64_t group = scan_take_whole(&at);
        int64_t thousands = scan_multiply(number, 1000);
        number = group < 0 || thousands < 0 ? GCS_UNKNOWN : scan_multiply(thousands + group, 1);
    }
    return number;
}

// What the pattern `calendar` matched, in nanoseconds since 1970. Without a zone it is UTC.
int64_t scan_calendar(const char *at);

#endif
