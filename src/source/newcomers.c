#include "source/newcomers.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/event.h"
#include "system/memory.h"
#include "system/proc.h"

#define LONGEST_BIRTH (200 * GCS_MILLISECOND)

enum { NEW_PIDS_MAX = 4096 };

// A pid is given out before its process can be seen, and a fork may be held up in between. So one
// without a process is tried again for a while, although most have simply ended.
struct unborn {
    pid_t pid;
    int64_t since;
};

void newcomers_open(struct newcomers *newcomers, pid_t first,
                    void (*meet)(struct newcomers *newcomers, pid_t pid)) {
    *newcomers = (struct newcomers){.meet = meet,
                                    .load_average = open("/proc/loadavg", O_RDONLY | O_CLOEXEC),
                                    .own_group = getpgrp(),
                                    .first = first,
                                    .newest = first};
}

void newcomers_close(struct newcomers *newcomers) {
    if (newcomers->load_average >= 0)
        close(newcomers->load_average);
    free(newcomers->unborn);
}

// A descendant is in our process group, or in one that was made after the first began.
static bool is_strangers_group(const struct newcomers *newcomers, pid_t group) {
    return group != newcomers->own_group && group < newcomers->first && !newcomers->has_wrapped;
}

// Most of the pids given out belong to threads, to strangers or to processes that have ended. Each
// of those is told far more cheaply than by reading /proc. False if there is no such pid.
static bool try_pid(struct newcomers *newcomers, pid_t pid) {
    pid_t group = getpgid(pid);
    if (group >= 0 && !is_strangers_group(newcomers, group) && proc_is_process(pid))
        newcomers->meet(newcomers, pid);
    return group >= 0;
}

static void try_span(struct newcomers *newcomers, pid_t first, pid_t last, int64_t now) {
    for (pid_t pid = (pid_t)gcs_max(first, last - NEW_PIDS_MAX); pid <= last; pid++) {
        if (try_pid(newcomers, pid) || newcomers->unborn_count == NEW_PIDS_MAX)
            continue;
        newcomers->unborn = make_room(newcomers->unborn, &newcomers->unborn_capacity,
                                      newcomers->unborn_count, sizeof *newcomers->unborn);
        newcomers->unborn[newcomers->unborn_count++] = (struct unborn){pid, now};
    }
}

static void try_unborn(struct newcomers *newcomers, int64_t now) {
    size_t kept = 0;
    for (size_t i = 0; i < newcomers->unborn_count; i++) {
        struct unborn unborn = newcomers->unborn[i];
        if (!try_pid(newcomers, unborn.pid) && now - unborn.since < LONGEST_BIRTH)
            newcomers->unborn[kept++] = unborn;
    }
    newcomers->unborn_count = kept;
}

static pid_t newest_pid(const struct newcomers *newcomers) {
    char line[128] = "";
    const char *last =
        pread(newcomers->load_average, line, sizeof line - 1, 0) > 0 ? strrchr(line, ' ') : NULL;
    return last ? (pid_t)strtol(last, NULL, 10) : newcomers->newest;
}

void newcomers_search(struct newcomers *newcomers, int64_t now) {
    try_unborn(newcomers, now);
    pid_t newest = newest_pid(newcomers);
    pid_t first = newcomers->newest + 1;
    // When pids wrap round, those at the top of the range are the older.
    if (newest < newcomers->newest) {
        newcomers->has_wrapped = true;
        try_span(newcomers, first, first + NEW_PIDS_MAX / 16, now);
        first = 1;
    }
    try_span(newcomers, first, newest, now);
    newcomers->newest = newest;
}
