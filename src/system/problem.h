// Why something failed, on its way up to the command line, which prints it.
#ifndef SYSTEM_PROBLEM_H
#define SYSTEM_PROBLEM_H

#include <stdbool.h>

// A lower-case clause that names the thing and the cause. Empty while nothing is wrong.
struct problem {
    char text[1024];
};

// Keeps the first problem that it is given. Returns false, for `return fail(...)`.
__attribute__((format(printf, 2, 3))) bool fail(struct problem *problem, const char *format, ...);

static inline bool has_failed(const struct problem *problem) { return problem->text[0] != '\0'; }

#endif
