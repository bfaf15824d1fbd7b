// Starting the user's command, as it would start without gcstats but for three variables.
#ifndef SOURCE_PROGRAM_H
#define SOURCE_PROGRAM_H

#include "runtimes/runtime.h"
#include "source/gate.h"
#include "source/signals.h"

// The malloc'd path of the file that execvp would run, or NULL.
char *program_find(const char *name);

struct program {
    const char *file; // as the user named it
    const struct launch_plan *plan;
    const char *preload;
    const char *channel_address;
    const struct signals *signals;
    struct gate *gate;
};

// Returns the pid once exec has succeeded. Otherwise -1, with errno set.
pid_t program_start(const struct program *program);

#endif
