// The processes that have begun since a given one, found by trying each pid given out since.
#ifndef SOURCE_NEWCOMERS_H
#define SOURCE_NEWCOMERS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct unborn;

struct newcomers {
    // Takes each, a parent before its children. Some that cannot be ours are left out.
    void (*meet)(struct newcomers *newcomers, pid_t pid);
    int load_average; // /proc/loadavg, which ends with the newest pid
    pid_t own_group, first, newest;
    bool has_wrapped; // so a pid below the first may be younger
    struct unborn *unborn;
    size_t unborn_count, unborn_capacity;
};

void newcomers_open(struct newcomers *newcomers, pid_t first,
                    void (*meet)(struct newcomers *newcomers, pid_t pid));
void newcomers_close(struct newcomers *newcomers);

// Meets those that have come since the last call.
void newcomers_search(struct newcomers *newcomers, int64_t now);

#endif
