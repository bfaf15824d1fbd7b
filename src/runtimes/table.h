// Every runtime and log format. The build makes the rows from the folders here.
#ifndef RUNTIMES_TABLE_H
#define RUNTIMES_TABLE_H

#include "runtimes/log_format.h"
#include "runtimes/runtime.h"

// NULL ends each.
extern const struct runtime *const runtimes[];
extern const struct log_format *const log_formats[];

// NULL if there is none of that name, or `name` is NULL.
const struct runtime *runtime_named(const char *name);

// The runtime of a process or program file, or NULL. Unless `any`, only a runtime that no probe
// will report is looked for.
const struct runtime *runtime_of(const struct target *target, bool any);

#endif
