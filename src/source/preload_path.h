// How LD_PRELOAD is to name our library, which lies near gcstats's own file.
#ifndef SOURCE_PRELOAD_PATH_H
#define SOURCE_PRELOAD_PATH_H

#include "system/problem.h"

#define PRELOAD_STEM "libgcstats-preload"

// A malloc'd string, or NULL.
char *preload_path(struct problem *problem);

#endif
