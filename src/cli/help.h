// The text of --help.
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"
#include "core/format.h"

// For the first command, this lists the others too.
void print_help(FILE *out, const struct command *command, struct gcs_style style);

#endif
