// Keeps the command from running its own code until an observer has had a look at it, so that even
// the shortest run is seen. It is traced from before exec until it makes its first thread, which a
// runtime such as Go's does once its heap is set up.
#ifndef SOURCE_GATE_H
#define SOURCE_GATE_H

#include <sys/types.h>

#include "system/executable.h"

// All zero is a gate that is not in use, on which the calls after gate_set_up do nothing.
struct gate {
    bool is_set;
    int go_ahead[2]; // a pipe, which the parent closes once it traces the child
    pid_t held;
};

// Before fork. The gate is used only if the program is a runtime that has a `follow`.
void gate_set_up(struct gate *gate, const char *path, const struct executable *executable);

// In the child, before exec.
void gate_enter(const struct gate *gate);

// In the parent. Returns when the child is held, or when any other signal makes `signals` readable.
void gate_catch(struct gate *gate, pid_t child, int signals);

void gate_release(struct gate *gate);

#endif
