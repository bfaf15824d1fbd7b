// Sorts the collections in a log into processes and their isolates, and makes events of them.
#ifndef RUNTIMES_V8_LOG_ISOLATES_H
#define RUNTIMES_V8_LOG_ISOLATES_H

#include "runtimes/log_format.h"

// One line of the log. Whatever it does not give is GCS_UNKNOWN, or empty.
struct logged_collection {
    int64_t pid, isolate_number;
    uint64_t isolate_address;
    int64_t end; // on a clock that starts with the isolate
    struct gcs_text kind, cause;
    bool is_major;
    bool is_rounded;    // its sizes are to 0.1 MiB
    bool may_be_repeat; // V8 prints its last few collections again as it runs out of memory
    int64_t pause, incremental_marking;
    int64_t before, after, committed_before, committed_after, promoted;
};

// All zeros, but for `input`, is empty.
struct log_isolates {
    struct log_input *input;
    void *by_address, *latest_by_pid; // trees of tsearch
    struct log_isolate *last_seen;
    struct log_process **processes;
    size_t process_count, process_capacity, isolate_count;
};

void log_isolates_add(struct log_isolates *isolates, const struct logged_collection *collection);

// Closes every stream.
void log_isolates_finish(struct log_isolates *isolates);

#endif
