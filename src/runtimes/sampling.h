// For observers that read a runtime's counters from outside, as it runs.
#ifndef RUNTIMES_SAMPLING_H
#define RUNTIMES_SAMPLING_H

#include <sys/types.h>

#include "core/clock.h"
#include "system/executable.h"

// For a process whose samples are all that there is, even when it ends normally.
#define FINE_SAMPLING (25 * GCS_MILLISECOND / 2)
#define COARSE_SAMPLING (50 * GCS_MILLISECOND)

// What happens after the last sample is lost. That matters less as the run goes on, so the interval
// doubles from `shortest` with the time since `started`.
int64_t sampling_interval(int64_t shortest, int64_t started);

// A structure that is known only by what it holds, which may be anything.
struct remote_structure {
    size_t size;
    bool (*matches)(const void *copy);
    uintptr_t address; // 0 until it is found
};

// Takes the first word-aligned match among these bytes, if there is one.
void remote_search(struct remote_structure *structure, pid_t pid, uintptr_t start, size_t length);

// False unless it has been found, and still matches.
bool remote_read(const struct remote_structure *structure, pid_t pid, void *copy);

// Where a static program has its runtime's variables that have no initial value.
struct static_variables {
    uint64_t offset, length; // from the start of the loaded file
};

struct static_variables static_variables_of(const struct executable *executable);

// As remote_read, after a search of those variables if it has not been found yet.
bool remote_read_variable(struct remote_structure *structure, pid_t pid,
                          struct static_variables variables, void *copy);

#endif
