// Reads the counters of a static Idris program from outside. Its own +RTS -s is of no use here,
// because that prints on stdout, among the program's output.
#ifndef RUNTIMES_IDRIS_SAMPLER_H
#define RUNTIMES_IDRIS_SAMPLER_H

#include "runtimes/runtime.h"

struct observer *idris_prepare(const struct target *target, struct launch_plan *plan);
struct observer *idris_follow(const struct target *target);

#endif
