// A statically linked program, which no probe can enter, is asked to write its summary to a file.
// Its counters are sampled too, in case it never does.
#ifndef RUNTIMES_MLTON_STATIC_PROGRAM_H
#define RUNTIMES_MLTON_STATIC_PROGRAM_H

#include "runtimes/runtime.h"

struct observer *mlton_prepare(const struct target *target, struct launch_plan *plan);
struct observer *mlton_follow(const struct target *target);

#endif
