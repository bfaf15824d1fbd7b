#include "source/log/decoding.h"

#include <stdlib.h>

#include "runtimes/scan.h"
#include "runtimes/table.h"
#include "source/log/limits.h"

enum {
    UNCLAIMED_KEPT = 64 << 10,
    // With more, the one that has been silent longest is taken to have ended.
    SPEAKERS_MAX = 256,
};

struct speaker {
    struct buffer name;
    const struct log_format *format;
    void *decoder;
};

const struct log_format *format_of(struct gcs_text sample, bool binary) {
    for (const struct log_format *const *format = log_formats; *format; format++)
        if ((*format)->binary == binary && (*format)->recognise(sample))
            return *format;
    return NULL;
}

static void feed_speaker(const struct speaker *speaker, struct gcs_text lines) {
    if (lines.length > 0)
        speaker->format->feed(speaker->decoder, lines.bytes, lines.bytes + lines.length);
}

static void finish_speaker(struct speaker *speaker) {
    speaker->format->finish(speaker->decoder);
    free(speaker->name.bytes);
}

static struct speaker *move_to_front(struct decoding *decoding, size_t index) {
    struct speaker speaker = decoding->speakers[index];
    memmove(decoding->speakers + 1, decoding->speakers, index * sizeof speaker);
    decoding->speakers[0] = speaker;
    return decoding->speakers;
}

static struct speaker *speaker_named(struct decoding *decoding, struct gcs_text name) {
    for (size_t i = 0; i < decoding->speaker_count; i++)
        if (gcs_text_equal(buffer_text(&decoding->speakers[i].name), name))
            return move_to_front(decoding, i);
    return NULL;
}

static struct speaker *add_speaker(struct decoding *decoding, struct gcs_text name,
                                   const struct log_format *format) {
    if (decoding->speaker_count == SPEAKERS_MAX)
        finish_speaker(&decoding->speakers[--decoding->speaker_count]);
    decoding->speakers = make_room(decoding->speakers, &decoding->speaker_capacity,
                                   decoding->speaker_count, sizeof(struct speaker));
    decoding->speakers[decoding->speaker_count] =
        (struct speaker){.format = format, .decoder = format->start(decoding->input)};
    struct speaker *speaker = move_to_front(decoding, decoding->speaker_count++);
    buffer_add(&speaker->name, name);
    if (gcs_text_equal(buffer_text(&decoding->unclaimed_speaker), name))
        feed_speaker(speaker, buffer_text(&decoding->unclaimed));
    decoding->unclaimed.length = 0;
    return speaker;
}

// A log's heading may come before the first line that gives its format away.
static void keep_unclaimed(struct decoding *decoding, struct gcs_text name, struct gcs_text lines) {
    struct buffer *unclaimed = &decoding->unclaimed;
    if (!gcs_text_equal(buffer_text(&decoding->unclaimed_speaker), name)) {
        unclaimed->length = decoding->unclaimed_speaker.length = 0;
        buffer_add(&decoding->unclaimed_speaker, name);
    }
    if (unclaimed->length > 2 * UNCLAIMED_KEPT) {
        const char *end = unclaimed->bytes + unclaimed->length;
        const char *kept = scan_next_line(end - UNCLAIMED_KEPT, end);
        buffer_drop_front(unclaimed, (size_t)(kept - unclaimed->bytes));
    }
    buffer_add(unclaimed, lines);
    if (decoding->speaker_count == 0 && (decoding->preamble += lines.length) > LOG_PREAMBLE_MAX)
        fail(decoding->input->problem, "its first %d MiB hold no line of a GC log",
             LOG_PREAMBLE_MAX >> 20);
}

void decoding_feed(struct decoding *decoding, struct gcs_text name, struct gcs_text lines) {
    if (has_failed(decoding->input->problem))
        return;
    struct speaker *speaker = speaker_named(decoding, name);
    const struct log_format *format = NULL;
    if (!speaker && (format = decoding->only ? decoding->only : format_of(lines, false)))
        speaker = add_speaker(decoding, name, format);
    if (!speaker)
        keep_unclaimed(decoding, name, lines);
    else if (!has_failed(decoding->input->problem))
        feed_speaker(speaker, lines);
}

const struct log_format *decoding_format(const struct decoding *decoding) {
    return decoding->speaker_count > 0 ? decoding->speakers[0].format : NULL;
}

void decoding_finish(struct decoding *decoding) {
    while (decoding->speaker_count > 0)
        finish_speaker(&decoding->speakers[--decoding->speaker_count]);
    free(decoding->speakers);
    free(decoding->unclaimed.bytes);
    free(decoding->unclaimed_speaker.bytes);
    *decoding = (struct decoding){.input = decoding->input, .only = decoding->only};
}
