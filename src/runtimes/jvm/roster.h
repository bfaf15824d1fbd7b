// The JVM counts the bytes that each thread allocates. The probe lists the threads, so that the
// counts can be added up at any moment, in the process or from outside it.
#ifndef RUNTIMES_JVM_ROSTER_H
#define RUNTIMES_JVM_ROSTER_H

#include <string.h>
#include <sys/types.h>

#include "core/field.h"

enum { JVM_THREAD_SPAN_MAX = 512 };

// A thread's span is the part of the VM's record of it that has these words, at these offsets.
struct jvm_thread_layout {
    uint32_t length;
    uint32_t retired_bytes; // all that it allocated outside its current buffer
    uint32_t buffer_start, buffer_top, buffer_end;
};

struct jvm_roster {
    uint64_t changes;    // odd while a thread is being added or removed
    int64_t ended_bytes; // allocated by threads that are no longer listed
    const char **spans;
    size_t count;
    struct jvm_thread_layout layout;
};

static inline int64_t jvm_word_at(const char *address) {
    int64_t word;
    memcpy(&word, address, sizeof word);
    return gcs_max(word, 0);
}

// A running thread may be changing buffers, and then its three pointers do not fit together.
static inline int64_t jvm_thread_allocated(const struct jvm_thread_layout *layout,
                                           const char *span) {
    int64_t retired = jvm_word_at(span + layout->retired_bytes);
    int64_t start = jvm_word_at(span + layout->buffer_start);
    int64_t top = jvm_word_at(span + layout->buffer_top);
    bool has_buffer = start > 0 && top <= jvm_word_at(span + layout->buffer_end);
    return gcs_add(retired, has_buffer ? gcs_excess(top, start) : 0);
}

// All that the threads of another process have allocated. GCS_UNKNOWN if it may not be read, or
// changed meanwhile. Sets `*thread_count` if that is known.
int64_t jvm_roster_read(pid_t pid, uintptr_t address, size_t *thread_count);

#endif
