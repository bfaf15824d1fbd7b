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

// Inlined, a reader's unit or text is a constant, and its divisions and calls fold away.
#define SCAN_READER __attribute__((always_inline)) static inline

#define SCAN_KIB (INT64_C(1) << 10)
#define SCAN_MIB (INT64_C(1) << 20)
#define SCAN_GIB (INT64_C(1) << 30)

// A clock that reads more than this, about 30 years, is the calendar.
#define SCAN_UPTIME_MAX (INT64_C(1000000000) * GCS_SECOND)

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

// Like memchr, for a byte that is mostly at hand: at `begin`, or at the start of the next line.
static inline const char *scan_find_byte(const char *begin, const char *end, char wanted) {
    begin += begin < end && *begin == '\n';
    return begin < end && *begin == wanted ? begin : memchr(begin, wanted, (size_t)(end - begin));
}

// The first `wanted` between `begin` and `end`, or NULL.
static inline const char *scan_find(const char *begin, const char *end, struct gcs_text wanted) {
    return memmem(begin, (size_t)(end - begin), wanted.bytes, wanted.length);
}

// Moves `*cursor` past `text`, if that comes next.
SCAN_READER bool scan_take_text(const char **cursor, const char *end, struct gcs_text text) {
    if ((size_t)(end - *cursor) < text.length || memcmp(*cursor, text.bytes, text.length) != 0)
        return false;
    *cursor += text.length;
    return true;
}

static inline int64_t scan_digit(char c) { return (int64_t)(unsigned char)c - '0'; }
static inline bool scan_is_digit(char c) { return (uint64_t)scan_digit(c) < 10; }

// The largest number that is read, so that two can be added. As a time it is the year 2116.
#define SCAN_MAX (INT64_MAX / 2 - SCAN_GIB)

static inline int64_t scan_multiply(int64_t number, int64_t unit) {
    int64_t product = 0;
    return number < 0 || __builtin_mul_overflow(number, unit, &product) || product > SCAN_MAX
               ? GCS_UNKNOWN
               : product;
}

// Reads digits as that many of `unit` (at most SCAN_GIB), and moves `*cursor` past them.
SCAN_READER int64_t scan_take_count(const char **cursor, int64_t unit) {
    const char *first = *cursor;
    if (scan_is_digit(first[0]) && !scan_is_digit(first[1]))
        return scan_digit(*(*cursor)++) * unit;
    const char *at = first;
    uint64_t number = 0;
    for (; scan_is_digit(*at); at++)
        number = number * 10 + (uint64_t)scan_digit(*at);
    *cursor = at;
    return at - first > 19 || number > (uint64_t)(SCAN_MAX / unit) ? GCS_UNKNOWN
                                                                   : (int64_t)number * unit;
}

SCAN_READER int64_t scan_take_whole(const char **cursor) { return scan_take_count(cursor, 1); }

// The same for "12", "12.5" or "12,5", to nine decimal places.
SCAN_READER int64_t scan_take_scaled(const char **cursor, int64_t unit) {
    int64_t whole = scan_take_count(cursor, unit);
    const char *at = *cursor;
    if ((*at != '.' && *at != ',') || !scan_is_digit(at[1]))
        return whole;
    int64_t denominator = GCS_SECOND % unit == 0 ? unit : GCS_SECOND;
    int64_t fraction = 0;
    int64_t weight = denominator;
    at++;
#pragma GCC unroll 9
    for (int place = 0; place < 9; place++) {
        if (!scan_is_digit(*at))
            break;
        fraction += scan_digit(*at++) * (weight /= 10);
    }
    while (scan_is_digit(*at))
        at++;
    *cursor = at;
    return whole < 0 ? whole : whole + fraction * unit / denominator;
}

// The same for a whole number such as "1,234,567" or "1.234.567".
SCAN_READER int64_t scan_take_grouped(const char **cursor, int64_t unit) {
    int64_t number = scan_take_whole(cursor);
    for (const char *at = *cursor; (*at == ',' || *at == '.') && scan_is_digit(at[1]) &&
                                   scan_is_digit(at[2]) && scan_is_digit(at[3]);
         *cursor = at += 4) {
        int64_t group = scan_digit(at[1]) * 100 + scan_digit(at[2]) * 10 + scan_digit(at[3]);
        number = number < 0 || number >= SCAN_MAX / 1000 ? GCS_UNKNOWN : number * 1000 + group;
    }
    return scan_multiply(number, unit);
}

// "1234"
static inline int64_t scan_whole(const char *at) { return at ? scan_take_whole(&at) : GCS_UNKNOWN; }

// "12.5" of a known unit: scan_scaled(at, GCS_MILLISECOND) gives nanoseconds.
SCAN_READER int64_t scan_scaled(const char *at, int64_t unit) {
    return at ? scan_take_scaled(&at, unit) : GCS_UNKNOWN;
}

// "512K", "1.5 MB" or "96B", in bytes. K is 1024. Without a unit it is bytes.
int64_t scan_size(const char *at);

// "1.5ms", "12 us", "300ns", "0.25s" or "0,25 secs", in nanoseconds. Without a unit it is seconds.
int64_t scan_duration(const char *at);

// "1,234,567" or "1.234.567"
int64_t scan_grouped(const char *at);

// What the pattern `calendar` matched, in nanoseconds since 1970. Without a zone it is UTC.
int64_t scan_calendar(const char *at);

#endif
