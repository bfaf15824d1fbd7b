// The whole of a decoder's fuzz target:
//     #include "support/fuzz_log.h"
//     FUZZ_LOG(go_log)
// Besides what the sanitizers find, it fails if a stream is left open, or if cutting the input
// between reads changes the events.
#ifndef TESTS_SUPPORT_FUZZ_LOG_H
#define TESTS_SUPPORT_FUZZ_LOG_H

#include "source/log/wrapper.h"
#include "support/decode.h"

static inline void ignore_event(struct gcs_stream *stream, const struct gcs_event *event) {
    (void)stream;
    (void)event;
}

static inline struct gcs_stream *open_ignored(struct gcs_sink *sink) { return sink->command; }

// The cleaner's buffer has room to spare, which would hide a read past the last line.
static inline void check_bounds(const struct log_format *format, struct gcs_text lines) {
    struct gcs_sink sink = {open_ignored, &(struct gcs_stream){ignore_event}, true};
    struct problem problem = {""};
    struct counting_input counting = {{&sink, count_not_understood, &problem}, 0};
    char *copy = memcpy(allocate(lines.length, 1), lines.bytes, lines.length);
    format->recognise((struct gcs_text){copy, lines.length});
    free(copy);
    void *decoder = format->start(&counting.input);
    feed_copy(format, decoder, lines);
    format->finish(decoder);
}

// Whether a log counts as wrapped depends on which of its lines come together.
static inline bool has_wrapper(struct gcs_text lines) {
    struct buffer scratch = {0};
    struct unwrapped unwrapped;
    bool found = false;
    for (const char *line = lines.bytes, *end = line + lines.length; line < end && !found;) {
        const char *next = (const char *)memchr(line, '\n', (size_t)(end - line)) + 1;
        found = *line == '\xef' || unwrap(gcs_text_between(line, next), &scratch, &unwrapped);
        line = next;
    }
    free(scratch.bytes);
    return found;
}

static inline int fuzz_log(const struct log_format *format, struct gcs_text log) {
    if (log.length == 0)
        return 0;
    struct buffer clean = {0};
    buffer_add(&clean, log);
    if (!format->binary) {
        end_lines_at_returns(clean.bytes, clean.length);
        clean.length = make_spaces_plain(clean.bytes, scrub(clean.bytes, clean.length));
        buffer_add(&clean, GCS_TEXT("\n"));
    }
    check_bounds(format, buffer_text(&clean));
    bool comparable = format->binary || !has_wrapper(buffer_text(&clean));
    free(clean.bytes);
    uint64_t whole = decode_in_steps(format, log, log.length, 1);
    if (comparable && whole != decode_in_steps(format, log, 0, 1 + log.length % 61))
        abort();
    return 0;
}

#define FUZZ_LOG(format)                                                                           \
    extern const struct log_format format;                                                         \
    int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);                                  \
    int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {                                 \
        return fuzz_log(&(format), (struct gcs_text){(const char *)data, size});                   \
    }

#endif
