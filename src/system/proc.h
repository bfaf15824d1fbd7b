// Looking at another process from outside.
#ifndef SYSTEM_PROC_H
#define SYSTEM_PROC_H

#include <stdint.h>
#include <sys/types.h>

#include "system/executable.h"

struct proc_status {
    char state; // as ps shows it
    pid_t parent;
    unsigned flags;        // the kernel's PF_ bits
    bool is_thread;        // and not a process
    int64_t start_time;    // on the monotonic clock, to about 10 ms
    long long start_ticks; // the same as the kernel gives it
    uintptr_t heap_start;  // of what brk extends; 0 if that is not ours to know
};

// False if there is no such process.
bool proc_status(pid_t pid, struct proc_status *status);

// The CPU time of all its threads, or -1. It can still be read from a zombie.
int64_t proc_cpu(pid_t pid);

// False for a thread. It costs far less than proc_status.
bool proc_is_process(pid_t pid);

bool proc_stat_executable(pid_t pid, struct stat *status);
bool proc_open_executable(pid_t pid, struct executable *executable);

// The inode of the program that it runs now; 0 if it has ended or is not ours to look at.
ino_t proc_executable_inode(pid_t pid);

// The malloc'd path of the first mapped file whose path contains `part`, or NULL.
char *proc_find_mapping(pid_t pid, const char *part);

// The address of that mapping, or 0.
uintptr_t proc_mapping_start(pid_t pid, const char *part);

// A descriptor that becomes readable when the process ends, or -1.
int proc_open_pidfd(pid_t pid);

#endif
