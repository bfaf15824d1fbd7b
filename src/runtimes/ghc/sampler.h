// Reads the counters of a static GHC program from outside. Its own statistics are of no use here:
// with default link options it ends at once if told to write them to a file, and on stderr they
// would mix with its output.
#ifndef RUNTIMES_GHC_SAMPLER_H
#define RUNTIMES_GHC_SAMPLER_H

#include "runtimes/runtime.h"

struct observer *ghc_prepare(const struct target *target, struct launch_plan *plan);
struct observer *ghc_follow(const struct target *target);

#endif
