#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>

// The length of the character at `at`, or 0 if it is not UTF-8. libc's decoders would answer by
// the host program's locale, which the library must not depend on.
static size_t character_length(const unsigned char *at, size_t available) {
    if (at[0] < 0x80)
        return 1;
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc2 || at[0] > 0xf4 || length > available)
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    bool overlong = (at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xf0 && at[1] < 0x90);
    bool not_unicode = (at[0] == 0xed && at[1] >= 0xa0) || (at[0] == 0xf4 && at[1] >= 0x90);
    return overlong || not_unicode ? 0 : length;
}

char *gcs_utf8_copy(struct gcs_text text) {
    static const char replacement[] = {'\xef', '\xbf', '\xbd'};
    char *copy = malloc(text.length * sizeof replacement + 1);
    if (!copy)
        return NULL;
    char *out = copy;
    for (size_t i = 0; i < text.length;) {
        const unsigned char *at = (const unsigned char *)text.bytes + i;
        size_t length = *at ? character_length(at, text.length - i) : 0;
        size_t written = length ? length : sizeof replacement;
        memcpy(out, length ? (const char *)at : replacement, written);
        out += written;
        i += length ? length : 1;
    }
    *out = '\0';
    return copy;
}

static bool is_control(const unsigned char *at, size_t length) {
    if (length == 1)
        return at[0] < 0x20 || at[0] == 0x7f;
    return length == 2 && at[0] == 0xc2 && at[1] < 0xa0;
}

const char *gcs_printable(char *buffer, size_t size, struct gcs_text text) {
    size_t used = 0;
    size_t ellipsis_at = 0;
    for (size_t i = 0; i < text.length;) {
        const unsigned char *at = (const unsigned char *)text.bytes + i;
        if (*at >= ' ' && *at <= '~' && used + 5 <= size) {
            buffer[used++] = text.bytes[i++];
            ellipsis_at = used;
            continue;
        }
        size_t length = character_length(at, text.length - i);
        bool escaped = length == 0 || is_control(at, length);
        size_t needed = escaped ? 4 : length;
        if (used + needed >= size) {
            memcpy(buffer + ellipsis_at, "...", 4);
            return buffer;
        }
        if (escaped)
            snprintf(buffer + used, 5, "\\x%02x", *at);
        else
            memcpy(buffer + used, at, length);
        used += needed;
        i += escaped ? 1 : length;
        if (used + 4 <= size)
            ellipsis_at = used;
    }
    buffer[used] = '\0';
    return buffer;
}

size_t gcs_text_width(const char *string) {
    size_t width = 0;
    for (; *string; string++)
        width += (*string & 0xc0) != 0x80;
    return width;
}
