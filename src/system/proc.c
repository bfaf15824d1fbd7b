#include "system/proc.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/procfs.h"
#include "system/memory.h"

bool proc_status(pid_t pid, struct proc_status *status) {
    // Fields are numbered as in proc(5). The second, the name, may hold any character.
    enum { STATE = 3, PARENT = 4, FLAGS = 9, START_TIME = 22, EXIT_SIGNAL = 38, START_BRK = 47 };
    char line[2048];
    char *at = gcs_proc_read(pid, "stat", line, sizeof line) ? strrchr(line, ')') : NULL;
    if (!at || strlen(at) < 3)
        return false;
    status->state = at[2];
    at += 3;
    long long fields[START_BRK + 1];
    for (int field = STATE + 1; field <= START_BRK; field++)
        fields[field] = strtoll(at, &at, 10);
    status->parent = (pid_t)fields[PARENT];
    status->flags = (unsigned)fields[FLAGS];
    status->is_thread = fields[EXIT_SIGNAL] == -1;
    status->start_ticks = fields[START_TIME];
    status->heap_start = (uintptr_t)fields[START_BRK];
    int64_t age =
        gcs_clock(CLOCK_BOOTTIME) - fields[START_TIME] * (GCS_SECOND / sysconf(_SC_CLK_TCK));
    status->start_time = gcs_excess(gcs_now(), age);
    return true;
}

int64_t proc_cpu(pid_t pid) {
    clockid_t clock = 0;
    return pid > 0 && clock_getcpuclockid(pid, &clock) == 0 ? gcs_clock(clock) : -1;
}

// A thread has no process's clock.
bool proc_is_process(pid_t pid) { return clock_getcpuclockid(pid, &(clockid_t){0}) == 0; }

struct proc_path {
    char text[32];
};

static struct proc_path executable_path(pid_t pid) {
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%ld/exe", (long)pid);
    return path;
}

bool proc_open_executable(pid_t pid, struct executable *executable) {
    return executable_open(executable, executable_path(pid).text);
}

bool proc_stat_executable(pid_t pid, struct stat *status) {
    return stat(executable_path(pid).text, status) == 0;
}

ino_t proc_executable_inode(pid_t pid) {
    struct stat status;
    return proc_stat_executable(pid, &status) ? status.st_ino : 0;
}

static char *find_mapping(pid_t pid, const char *part, uintptr_t *start) {
    int file = gcs_proc_open(pid, "maps");
    if (file < 0)
        return NULL;
    FILE *maps = must_have(fdopen(file, "r"));
    char *found = NULL;
    char *line = NULL;
    size_t size = 0;
    while (!found && getline(&line, &size, maps) > 0) {
        const char *path = strchr(line, '/');
        if (!path || !strstr(path, part))
            continue;
        found = must_have(strndup(path, strcspn(path, "\n")));
        *start = (uintptr_t)strtoull(line, NULL, 16);
    }
    free(line);
    fclose(maps);
    return found;
}

char *proc_find_mapping(pid_t pid, const char *part) {
    uintptr_t start;
    return find_mapping(pid, part, &start);
}

uintptr_t proc_mapping_start(pid_t pid, const char *part) {
    uintptr_t start = 0;
    free(find_mapping(pid, part, &start));
    return start;
}

int proc_open_pidfd(pid_t pid) { return (int)syscall(SYS_pidfd_open, pid, 0); }
