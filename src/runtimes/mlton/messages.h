// The lines of gc-messages.
#ifndef RUNTIMES_MLTON_MESSAGES_H
#define RUNTIMES_MLTON_MESSAGES_H

#include "runtimes/mlton/summary.h"

#define MLTON_MESSAGE_PREFIX GCS_TEXT("[GC:")

struct mlton_message {
    enum mlton_message_type {
        // These may begin a run.
        MLTON_RUNTIME_STARTS,
        MLTON_PAUSE_STARTS, // `amount` is its number
        MLTON_PAUSE_ENDS,   // its time
        MLTON_COLLECTED,    // the survivors
        // These give bytes.
        MLTON_HEAP_SIZE,
        MLTON_OLD_SIZE,
        MLTON_NURSERY_USED,
        MLTON_MINOR_NURSERY,
        MLTON_STACK_GROWS,
        MLTON_SHARED,
        MLTON_MESSAGE_GARBLED,
        MLTON_MESSAGE_IGNORED,
    } type;
    enum mlton_kind kind;
    int64_t amount;
};

// What the messages of one run have told so far.
struct mlton_messages {
    struct gcs_stream *stream;
    struct mlton_row seen[MLTON_KIND_COUNT];
    int64_t pauses_seen, pauses_lost, last_number, total_time, last_heap, max_heap, minor_nursery;
    struct mlton_pause {
        enum { MLTON_NO_PAUSE, MLTON_IN_PAUSE, MLTON_AFTER_PAUSE } stage;
        int64_t time, old_before, nursery, new_stack, old_after;
        int64_t survivors[MLTON_MINOR + 1];
    } pause;
};

// Reads what follows the prefix, up to the line's end at most.
struct mlton_message mlton_read_message(const char *text);

void mlton_messages_start(struct mlton_messages *messages, struct gcs_stream *stream);
void mlton_messages_add(struct mlton_messages *messages, const struct mlton_message *message);

// Sends what is left, and the run's summary, which may be empty.
void mlton_messages_finish(struct mlton_messages *messages, const struct mlton_summary *summary);

#endif
