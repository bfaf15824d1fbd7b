// The lines "GC(7) Pause ..." of a unified log.
#ifndef RUNTIMES_JVM_LOG_PAUSES_H
#define RUNTIMES_JVM_LOG_PAUSES_H

#include "runtimes/jvm/log_processes.h"

// `text` starts at "Pause". `cycle` is the kind that generational ZGC's prefix gave, or JVM_CYCLE.
// False if the line is not understood.
bool read_unified_pause(struct log_process *process, int64_t id, enum jvm_kind cycle,
                        const char *text);

// The sizes and the time that may end a message: " 6M->1M(24M) 2.885ms".
struct log_outcome {
    struct log_change heap;
    int64_t capacity, elapsed;
};

// Passes over remarks in brackets first. Returns what follows.
const char *read_outcome(const char *text, struct log_outcome *outcome);

#endif
