// The runtime options of a program that is still to be started.
#ifndef RUNTIMES_MLTON_OPTIONS_H
#define RUNTIMES_MLTON_OPTIONS_H

#include "system/executable.h"

struct mlton_options {
    bool stop, summary;
    const char *summary_file; // or NULL
    bool awaits_file;
};

// Those of mlton -runtime. False if the executable has no list of them, as every MLton program has.
bool mlton_read_built_in_options(struct mlton_options *options,
                                 const struct executable *executable);

// Adds those of the command line, which the runtime reads next.
void mlton_read_arguments(struct mlton_options *options, char *const *argv);

#endif
