// Starting and stopping a trace through the diagnostics socket of a running process.
#ifndef RUNTIMES_DOTNET_DIAGNOSTICS_H
#define RUNTIMES_DOTNET_DIAGNOSTICS_H

#include <stdint.h>
#include <sys/types.h>

#include "system/problem.h"

// How long the process is given to answer, or to send more of a trace that is ending.
enum { DIAGNOSTICS_PATIENCE_SECONDS = 10 };

// Returns a socket down which the trace comes, or -1 with a problem. If it is closed, the runtime
// ends the trace at its next write.
int diagnostics_start_trace(pid_t pid, uint64_t *session, struct problem *problem);

// Asks the runtime to send the rest of the trace and close it. False if it could not be asked.
bool diagnostics_stop_trace(pid_t pid, uint64_t session);

#endif
