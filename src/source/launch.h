// Runs a command, and reports every descendant that has a collector.
#ifndef SOURCE_LAUNCH_H
#define SOURCE_LAUNCH_H

#include "source/source.h"
#include "system/problem.h"

enum launch_outcome { LAUNCH_RAN, LAUNCH_NOT_FOUND, LAUNCH_CANNOT_RUN, LAUNCH_FAILED };

// Returns when the command has ended; its status has gone to the sink's command stream. Signals
// are left blocked. `own_argv` is gcstats's whole command line.
enum launch_outcome launch(char **command, char **own_argv, struct audience *audience,
                           struct problem *problem);

#endif
