// The command line, parsed.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"

enum { OPTIONS_MAX = 48 };

struct given_option {
    const char *name;
    const char *value; // NULL for a switch
};

struct arguments {
    char **whole; // gcstats's own argv
    struct given_option *options;
    size_t option_count;
    char **operands; // NULL ends them
    size_t operand_count;
};

// Fills `rows` with every option that the command takes, and returns how many.
size_t command_options(const struct command *command, struct option_row rows[OPTIONS_MAX]);

// `argv[0]` is skipped. Free `arguments->options` afterwards.
bool arguments_parse(struct arguments *arguments, const struct command *command, int argc,
                     char **argv, struct problem *problem);

bool option_given(const struct arguments *arguments, const char *name);

// The last value given, or NULL.
const char *option_value(const struct arguments *arguments, const char *name);

#endif
