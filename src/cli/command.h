// A command of gcstats and its options. These tables also give the help, manual and completions.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stddef.h>

#include "system/problem.h"

enum {
    STATUS_BUDGET_BROKEN = 123,
    STATUS_ERROR = 125,
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
};

struct option_row {
    const char *name;
    char letter;          // or 0
    const char *argument; // "FILE"; NULL for a switch
    const char *help;
};

struct arguments;

struct command {
    const char *name;
    const char *operands; // "FILE..."
    const char *summary;
    const struct option_row *options; // a row without a name ends them; may be NULL
    bool reports;                     // it also takes the options of reporting.h
    bool takes_command;               // options stop at the first operand
    // Returns the exit status, or minus a signal to die of. A problem that it leaves is printed.
    int (*run)(const struct arguments *arguments, struct problem *problem);
};

// NULL ends the table. The first is the one that needs no name.
extern const struct command *const commands[];

// NULL if there is none, or if `name` is NULL.
const struct command *command_named(const char *name);

#endif
