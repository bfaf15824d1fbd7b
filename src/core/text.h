// Borrowed strings, and the rules that keep other people's bytes from acting as anything but text.
#ifndef GCS_TEXT_H
#define GCS_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// Any bytes, not NUL-terminated, owned by someone else.
struct gcs_text {
    const char *bytes;
    size_t length;
};

#define GCS_TEXT(literal) ((struct gcs_text){"" literal, sizeof(literal) - 1})
#define GCS_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// NULL gives the empty text.
static inline struct gcs_text gcs_text_of(const char *string) {
    return (struct gcs_text){string, string ? strlen(string) : 0};
}

static inline struct gcs_text gcs_text_between(const char *begin, const char *end) {
    return (struct gcs_text){begin, (size_t)(end - begin)};
}

static inline bool gcs_text_equal(struct gcs_text a, struct gcs_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

// A malloc'd string of valid UTF-8: each NUL or invalid byte becomes U+FFFD. NULL without memory.
char *gcs_utf8_copy(struct gcs_text text);

// Fills `buffer` (4 bytes or more) with text that is safe on a terminal: control characters and
// invalid bytes are spelled \xNN, and what does not fit ends in "...". Returns `buffer`.
const char *gcs_printable(char *buffer, size_t size, struct gcs_text text);

// The characters in a string of valid UTF-8.
size_t gcs_text_width(const char *string);

#endif
