// Decodes a log in memory, and boils its events down to one number.
#ifndef TESTS_SUPPORT_DECODE_H
#define TESTS_SUPPORT_DECODE_H

#include <stdlib.h>

#include "analysis/run.h"
#include "source/log/cleaner.h"

struct digest {
    struct run_listener listener;
    uint64_t hash;
};

static inline void digest_bytes(struct digest *digest, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        digest->hash = (digest->hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
}

static inline void digest_event(struct run_listener *listener, const struct run_process *process,
                                const struct gcs_event *event) {
    struct digest *digest = (struct digest *)listener;
    uint64_t head[] = {process->number, event->type, event->subject, event->flags, event->present};
    digest_bytes(digest, head, sizeof head);
    digest_bytes(digest, event->name.bytes, event->name.length);
    digest_bytes(digest, event->cause.bytes, event->cause.length);
    for (enum gcs_value value = 0; value < GCS_VALUE_COUNT; value++)
        if (gcs_event_has(event, value))
            digest_bytes(digest, &event->values[value], sizeof(int64_t));
}

struct counting_input {
    struct log_input input;
    uint64_t not_understood;
};

static inline void count_not_understood(struct log_input *input, const char *line) {
    (void)line;
    ((struct counting_input *)input)->not_understood++;
}

// A copy of just the right size lets ASan see a read past either end.
static inline void feed_copy(const struct log_format *format, void *decoder,
                             struct gcs_text bytes) {
    char *copy = memcpy(allocate(bytes.length, 1), bytes.bytes, bytes.length);
    format->feed(decoder, copy, copy + bytes.length);
    free(copy);
}

// Reads `first` bytes, and then `step` at a time. A NULL format is text, recognised as it comes.
// Aborts if the decoder leaves a stream open.
static inline uint64_t decode_in_steps(const struct log_format *format, struct gcs_text log,
                                       size_t first, size_t step) {
    struct digest digest = {{digest_event}, 0};
    struct run *run = run_new();
    run->listener = &digest.listener;
    run->sink.wants_spans = true;
    struct problem problem = {""};
    struct counting_input counting = {{&run->sink, count_not_understood, &problem}, 0};
    struct cleaner cleaner = {.decoding = {.input = &counting.input, .only = format}};
    bool binary = format && format->binary;
    void *decoder = binary ? format->start(&counting.input) : NULL;
    for (size_t done = 0, size = first; done < log.length && !has_failed(&problem); size = step) {
        struct gcs_text part = {log.bytes + done,
                                size < log.length - done ? size : log.length - done};
        if (!binary)
            cleaner_add(&cleaner, part);
        else if (part.length > 0)
            feed_copy(format, decoder, part);
        done += part.length;
    }
    if (binary)
        format->finish(decoder);
    cleaner_finish(&cleaner);
    for (size_t i = 0; i < run->count; i++)
        if (run->processes[i]->live)
            abort();
    run_free(run);
    return has_failed(&problem) ? 0 : digest.hash + counting.not_understood;
}

#endif
