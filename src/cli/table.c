#include <string.h>

#include "cli/command.h"

extern const struct command run_command;
extern const struct command read_command;
extern const struct command attach_command;
extern const struct command compare_command;
extern const struct command tune_command;
extern const struct command runtimes_command;

const struct command *const commands[] = {
    &run_command,      &read_command, &attach_command, &compare_command, &tune_command,
    &runtimes_command, NULL,
};

const struct command *command_named(const char *name) {
    for (const struct command *const *command = commands; name && *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}
