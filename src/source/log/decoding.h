// Finds the format of clean lines, and keeps a decoder for each process that a wrapper names.
#ifndef SOURCE_LOG_DECODING_H
#define SOURCE_LOG_DECODING_H

#include "runtimes/log_format.h"
#include "source/log/buffer.h"

struct speaker;

// Set `input`, and `only` if the format is known; leave the rest zero.
struct decoding {
    struct log_input *input;
    const struct log_format *only;

    struct speaker *speakers; // the one heard last comes first
    size_t speaker_count, speaker_capacity;
    struct buffer unclaimed, unclaimed_speaker; // the latest lines that showed no format
    size_t preamble;                            // bytes that came before any decoder
};

// The binary or text format that `sample` shows, or NULL.
const struct log_format *format_of(struct gcs_text sample, bool binary);

// `name` is the speaker of the lines, or empty.
void decoding_feed(struct decoding *decoding, struct gcs_text name, struct gcs_text lines);

// That of the speaker heard last, or NULL if none has shown one.
const struct log_format *decoding_format(const struct decoding *decoding);

// Ends every run, and frees everything.
void decoding_finish(struct decoding *decoding);

#endif
