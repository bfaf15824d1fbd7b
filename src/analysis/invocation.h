// A candidate's settings, as the variables and arguments that carry them.
#ifndef ANALYSIS_INVOCATION_H
#define ANALYSIS_INVOCATION_H

#include "analysis/tuning.h"

// NULL ends each list.
struct invocation {
    char *variables[SETTINGS_MAX + 1]; // NAME=VALUE, with what the user had set kept in it
    char **argv;                       // the command, with `inserted` words more
    size_t first_inserted, inserted;
    char *words; // holds those words
};

void invocation_init(struct invocation *invocation, const struct tuning *tuning,
                     const struct candidate *candidate, char *const *command);
void invocation_free(struct invocation *invocation);

#endif
