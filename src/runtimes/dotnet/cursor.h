// Reading little-endian data that may be cut short or wrong. A read past the end gives zeros and
// sets `overrun`, so a caller need check only once.
#ifndef RUNTIMES_DOTNET_CURSOR_H
#define RUNTIMES_DOTNET_CURSOR_H

#include <stdint.h>

#include "core/text.h"

struct cursor {
    const uint8_t *at, *end;
    bool overrun;
};

static inline size_t cursor_left(const struct cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

// The next `size` bytes, or none.
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t size) {
    const uint8_t *start = cursor->at;
    if (size > cursor_left(cursor)) {
        *cursor = (struct cursor){cursor->end, cursor->end, true};
        return *cursor;
    }
    cursor->at += size;
    return (struct cursor){start, cursor->at, false};
}

static inline uint64_t cursor_integer(struct cursor *cursor, size_t size) {
    struct cursor bytes = cursor_take(cursor, size);
    uint64_t value = 0;
    while (bytes.end > bytes.at)
        value = value << 8 | *--bytes.end;
    return value;
}

// Seven bits to a byte, the lowest first.
static inline uint64_t cursor_varint(struct cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->overrun = true;
    return 0;
}

// Passes a UTF-16 string and its NUL, and says whether it was `expected`.
static inline bool cursor_string_is(struct cursor *cursor, const char *expected) {
    bool same = true;
    for (uint64_t unit; (unit = cursor_integer(cursor, 2)) != 0; expected += same)
        same = same && unit == (unsigned char)*expected;
    return same && *expected == '\0';
}

#endif
