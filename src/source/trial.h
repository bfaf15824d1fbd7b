// One run of gcstats itself as a child, for its JSON report. Its input is empty unless ours is a
// file, and its output is kept only to explain a failure.
#ifndef SOURCE_TRIAL_H
#define SOURCE_TRIAL_H

#include <jansson.h>
#include <signal.h>
#include <stdint.h>

#include "system/problem.h"

struct trial {
    const char *subcommand; // "run" or "read"
    char *const *operands;  // NULL ends them
    char *const *variables; // NAME=VALUE, added to the environment; may be NULL
    int64_t time_limit;     // nanoseconds; 0 for none
    int64_t memory_limit;   // resident bytes of any one process; 0 for none
};

enum trial_outcome {
    TRIAL_DONE,
    TRIAL_FAILED,
    TRIAL_TOO_SLOW,
    TRIAL_TOO_LARGE,
    TRIAL_INTERRUPTED,
};

enum { TRIAL_OUTPUT_MAX = 8192 };

struct trials {
    sigset_t inherited_mask;
    int interruption;                       // the signal that asked gcstats to stop, or 0
    void (*waiting)(struct trials *trials); // called now and then during a trial; may be NULL
    // Of the last trial that failed: how, and the end of what it printed.
    char failure[64];
    char output[TRIAL_OUTPUT_MAX + 1];
};

// From here on, Ctrl-C and the like end the current trial instead of gcstats.
void trials_begin(struct trials *trials);

// With TRIAL_DONE, `*report` is a new reference. Otherwise the trial and all its descendants have
// been ended.
enum trial_outcome trial_run(struct trials *trials, const struct trial *trial, json_t **report);

#endif
