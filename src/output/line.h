// Builds one record of a streamed output. printf would cost several times what reading a log does.
#ifndef OUTPUT_LINE_H
#define OUTPUT_LINE_H

#include <stdint.h>
#include <stdio.h>

#include "core/text.h"

// Any text is cut to this many bytes before it is quoted, so a record with a few always fits.
enum { LINE_TEXT_MAX = 256, LINE_SIZE = 8192 };

struct line {
    char *end;
    char bytes[LINE_SIZE];
};

static inline void line_start(struct line *line) { line->end = line->bytes; }

static inline void line_add_bytes(struct line *line, struct gcs_text text) {
    memcpy(line->end, text.bytes, text.length);
    line->end += text.length;
}

#define LINE_ADD(line, literal) line_add_bytes(line, GCS_TEXT(literal))

// `number` is not negative.
static inline void line_add_whole(struct line *line, int64_t number) {
    enum { DIGITS_MAX = 20 };
    char digits[2 * DIGITS_MAX];
    char *first = digits + DIGITS_MAX;
    uint64_t rest = (uint64_t)number;
    for (; rest >= 100; rest /= 100) {
        *--first = (char)('0' + rest % 100 % 10);
        *--first = (char)('0' + rest % 100 / 10);
    }
    *--first = (char)('0' + rest % 10);
    if (rest >= 10)
        *--first = (char)('0' + rest / 10);
    // A copy of fixed size needs no call.
    memcpy(line->end, first, DIGITS_MAX);
    line->end += digits + DIGITS_MAX - first;
}

// In quotes if it needs them, and never taken for a formula by a spreadsheet.
void line_add_csv_text(struct line *line, struct gcs_text text);

// A JSON string, with its quotes.
void line_add_json_text(struct line *line, struct gcs_text text);

static inline void line_write(const struct line *line, FILE *out) {
    fwrite_unlocked(line->bytes, 1, (size_t)(line->end - line->bytes), out);
}

#endif
