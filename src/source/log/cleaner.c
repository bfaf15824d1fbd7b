#include "source/log/cleaner.h"

#include <stdlib.h>

#include "runtimes/scan.h"
#include "source/log/limits.h"
#include "source/log/wrapper.h"

size_t scrub(char *bytes, size_t length) {
    char *end = bytes + length;
    char *kept = bytes;
    for (char *rest = bytes;;) {
        char *stop = memchr(rest, '\r', (size_t)(end - rest));
        stop = stop ? stop : end;
        while (rest < stop) {
            size_t span = strnlen(rest, (size_t)(stop - rest));
            if (kept != rest)
                memmove(kept, rest, span);
            kept += span;
            for (rest += span; rest < stop && *rest == '\0';)
                rest++;
        }
        if (stop == end)
            return (size_t)(kept - bytes);
        rest++;
    }
}

size_t make_spaces_plain(char *bytes, size_t length) {
    char *end = bytes + length;
    char *kept = memchr(bytes, '\xc2', length);
    if (!kept)
        return length;
    for (const char *at = kept; at < end; at++) {
        bool is_space = at[0] == '\xc2' && at + 1 < end && at[1] == '\xa0';
        *kept++ = (char)(is_space ? ' ' : *at);
        at += is_space;
    }
    return (size_t)(kept - bytes);
}

bool end_lines_at_returns(char *bytes, size_t length) {
    char *newline = memchr(bytes, '\n', length);
    char *end = newline ? newline : bytes + length;
    while (newline && end > bytes && end[-1] == '\r')
        end--;
    for (char *at = bytes; (at = memchr(at, '\r', (size_t)(end - at)));)
        *at = '\n';
    return newline != NULL;
}

int64_t count_lines(struct gcs_text text) {
    int64_t count = 0;
    const char *end = text.bytes + text.length;
    char ending = memchr(text.bytes, '\n', text.length) ? '\n' : '\r';
    for (const char *at = text.bytes; (at = memchr(at, ending, (size_t)(end - at))); at++)
        count++;
    return count;
}

static void refuse_long_line(struct cleaner *cleaner, struct buffer *line) {
    if (line->length <= LOG_LINE_MAX)
        return;
    fail(cleaner->decoding.input->problem, "it has a line longer than the limit of %d MiB",
         LOG_LINE_MAX >> 20);
    line->length = 0;
}

static void feed(struct cleaner *cleaner, struct gcs_text speaker, struct gcs_text lines) {
    cleaner->feeding = lines;
    if (lines.length > 0)
        decoding_feed(&cleaner->decoding, speaker, lines);
}

static void feed_batch(struct cleaner *cleaner, int64_t next_line) {
    feed(cleaner, buffer_text(&cleaner->speaker), buffer_text(&cleaner->batch));
    cleaner->batch.length = 0;
    cleaner->lines_before_feeding = next_line;
}

static void add_unwrapped(struct cleaner *cleaner, const struct unwrapped *line, int64_t number) {
    struct buffer *unfinished = &cleaner->unfinished[line->from_stderr];
    if (line->continues) {
        feed_batch(cleaner, number + 1);
        buffer_add(unfinished, line->text);
        refuse_long_line(cleaner, unfinished);
        return;
    }
    if (!gcs_text_equal(line->speaker, buffer_text(&cleaner->speaker))) {
        feed_batch(cleaner, number);
        cleaner->speaker.length = 0;
        buffer_add(&cleaner->speaker, line->speaker);
    }
    buffer_add(&cleaner->batch, buffer_text(unfinished));
    buffer_add(&cleaner->batch, line->text);
    buffer_add(&cleaner->batch, GCS_TEXT("\n"));
    unfinished->length = 0;
}

static void unwrap_lines(struct cleaner *cleaner, const char *line, const char *end) {
    for (int64_t number = 0; line < end; number++) {
        const char *next = scan_next_line(line, end);
        struct unwrapped unwrapped;
        unwrap(gcs_text_between(line, next), &cleaner->scratch, &unwrapped);
        add_unwrapped(cleaner, &unwrapped, number);
        line = next;
    }
    feed_batch(cleaner, 0);
}

// A wrapper is on nearly every line or on none, so a plain log need not pay for a look at each.
static bool seems_wrapped(struct cleaner *cleaner, const char *begin, const char *end) {
    enum { LOOKS = 5 };
    int wrapped = 0;
    for (int i = 0; i < LOOKS; i++) {
        const char *line = scan_line_start(begin, begin + (end - 1 - begin) * i / (LOOKS - 1));
        struct unwrapped unwrapped;
        wrapped += unwrap(gcs_text_between(line, scan_next_line(line, end)), &cleaner->scratch,
                          &unwrapped);
    }
    return wrapped > LOOKS / 2;
}

static void take_lines(struct cleaner *cleaner, const char *begin, const char *end) {
    static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
    if (end - begin > 3 && memcmp(begin, byte_order_mark, sizeof byte_order_mark) == 0)
        begin += sizeof byte_order_mark;
    cleaner->wrapped = cleaner->wrapped || seems_wrapped(cleaner, begin, end);
    if (cleaner->wrapped)
        unwrap_lines(cleaner, begin, end);
    else
        feed(cleaner, GCS_TEXT(""), gcs_text_between(begin, end));
}

char *cleaner_room(struct cleaner *cleaner, size_t size) {
    return buffer_room(&cleaner->pending, size);
}

void cleaner_take(struct cleaner *cleaner, size_t size) {
    struct buffer *pending = &cleaner->pending;
    char *fresh = pending->bytes + pending->length;
    if (!cleaner->has_newline && size > 0) {
        bool is_cut_pair = cleaner->ended_in_return && *fresh == '\n';
        cleaner->ended_in_return = fresh[size - 1] == '\r';
        cleaner->has_newline = end_lines_at_returns(fresh, size);
        if (is_cut_pair)
            *fresh = '\0';
    }
    size = scrub(fresh, size);
    pending->length += size;
    const char *last_newline = memrchr(fresh, '\n', size);
    if (last_newline) {
        size_t whole = (size_t)(last_newline + 1 - pending->bytes);
        take_lines(cleaner, pending->bytes,
                   pending->bytes + make_spaces_plain(pending->bytes, whole));
        buffer_drop_front(pending, whole);
    }
    refuse_long_line(cleaner, pending);
}

void cleaner_add(struct cleaner *cleaner, struct gcs_text bytes) {
    if (bytes.length == 0)
        return;
    memcpy(cleaner_room(cleaner, bytes.length), bytes.bytes, bytes.length);
    cleaner_take(cleaner, bytes.length);
}

void cleaner_end_line(struct cleaner *cleaner) {
    if (cleaner->pending.length > 0)
        cleaner_add(cleaner, GCS_TEXT("\n"));
    cleaner->has_newline = cleaner->ended_in_return = false;
}

int64_t cleaner_lines_before(const struct cleaner *cleaner, const char *line) {
    // A decoder may point at a copy of its own.
    size_t offset = (uintptr_t)line - (uintptr_t)cleaner->feeding.bytes;
    if (offset >= cleaner->feeding.length)
        return cleaner->lines_before_feeding;
    return cleaner->lines_before_feeding +
           count_lines((struct gcs_text){cleaner->feeding.bytes, offset});
}

void cleaner_finish(struct cleaner *cleaner) {
    cleaner_end_line(cleaner);
    for (size_t i = 0; i < GCS_COUNT_OF(cleaner->unfinished); i++) {
        struct buffer *unfinished = &cleaner->unfinished[i];
        if (unfinished->length > 0)
            buffer_add(unfinished, GCS_TEXT("\n"));
        feed(cleaner, buffer_text(&cleaner->speaker), buffer_text(unfinished));
        free(unfinished->bytes);
    }
    cleaner->feeding.length = 0;
    decoding_finish(&cleaner->decoding);
    free(cleaner->pending.bytes);
    free(cleaner->batch.bytes);
    free(cleaner->speaker.bytes);
    free(cleaner->scratch.bytes);
    *cleaner = (struct cleaner){.decoding = cleaner->decoding};
}
