// What a unified log puts in brackets before each message.
#ifndef RUNTIMES_JVM_LOG_DECORATIONS_H
#define RUNTIMES_JVM_LOG_DECORATIONS_H

#include "runtimes/jvm/log_run.h"

struct decorations {
    struct log_moment moment;
    // The first bare number. It is the pid if another follows, and else the pid or a thread's id.
    int64_t owner;
    bool owner_is_pid;
};

// Reads those that end just before `message`. Anything else on the line is passed over.
void read_decorations(const char *line, const char *message, struct decorations *found);

#endif
