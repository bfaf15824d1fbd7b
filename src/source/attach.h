// Watches a process that is running already.
#ifndef SOURCE_ATTACH_H
#define SOURCE_ATTACH_H

#include <sys/types.h>

#include "source/source.h"
#include "system/problem.h"

// Returns when the process ends, `duration` nanoseconds have passed, or the user interrupts.
// Signals are left blocked.
bool attach(pid_t pid, int64_t duration, struct audience *audience, struct problem *problem);

#endif
