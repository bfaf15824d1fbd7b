// An operand of `gcstats compare`: a command line, or something saved.
#ifndef SOURCE_OPERAND_H
#define SOURCE_OPERAND_H

#include <wordexp.h>

#include "source/trial.h"

// Whether `text` is meant as a file or folder that is not a program, or as stdin.
bool operand_is_saved(const char *text);

// The report that is saved there, or that the log or recording there gives. NULL on failure, with
// any message from reading a log in `trials`.
json_t *operand_load(struct trials *trials, const char *path, struct problem *problem);

struct command_line {
    wordexp_t words;
    char *through_shell[4];
    char *const *argv;
};

// A plain command is run directly, so that no shell is measured and a static program is still
// gcstats's own child. Anything else goes through sh.
void command_line_parse(struct command_line *line, const char *text);
void command_line_free(struct command_line *line);

#endif
