// The files of a command that writes each of its outputs once, at the end.
#ifndef CLI_DOCUMENTS_H
#define CLI_DOCUMENTS_H

#include "cli/arguments.h"
#include "output/destination.h"

// Opens `files[i]` for the option `options[i]`, if that was given. The first is the text, which
// goes to stdout by default, or to stderr if another does, or with -q nowhere. Call
// documents_close even if this fails.
bool documents_open(struct destination *files, const char *const *options, size_t count,
                    const struct arguments *arguments, struct problem *problem);

void documents_close(struct destination *files, size_t count, struct problem *problem);

#endif
