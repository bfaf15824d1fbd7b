// A running JVM's performance counters, read from outside without its taking part.
#ifndef RUNTIMES_JVM_COUNTER_SOURCE_H
#define RUNTIMES_JVM_COUNTER_SOURCE_H

#include <sys/types.h>

#include "core/text.h"
#include "system/problem.h"

// A copy, and not a mapping, which would crash us if the file were cut short.
struct jvm_counter_source {
    int file; // its hsperfdata file, or else its memory
    off_t offset;
    char *copy;
    size_t size;
};

bool jvm_counter_source_open(struct jvm_counter_source *source, pid_t pid, struct problem *problem);

// Brings the copy up to date. False once that can no longer be done.
bool jvm_counter_source_refresh(struct jvm_counter_source *source);

void jvm_counter_source_close(struct jvm_counter_source *source);

#endif
