// Which runtime without a probe each program file is, if any. A build runs the same few many times.
#ifndef SOURCE_KNOWN_PROGRAMS_H
#define SOURCE_KNOWN_PROGRAMS_H

#include "runtimes/runtime.h"

struct known_program;

// All zeros is empty. Free `programs` when done.
struct known_programs {
    struct known_program *programs;
    size_t count, capacity;
};

// Whether the file has been found to be none, so that it need not be opened.
bool known_as_no_runtime(const struct known_programs *known, const struct stat *file);

// NULL if it is none.
const struct runtime *known_runtime_of(struct known_programs *known, const struct target *target);

#endif
