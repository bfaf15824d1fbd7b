// Finds the descendants that no probe can enter: Go programs and statically linked ones.
//
// Tracing the tree would shut debuggers out and disarm setuid programs, so it is polled. Only the
// pids given out since the last look are examined. Where the kernel gives notice of each exec, a
// look waits for one, and so mostly comes just as a program starts. A process that begins and ends
// between two looks is missed.
#ifndef SOURCE_TREE_H
#define SOURCE_TREE_H

#include "source/watch.h"

struct descendant;
struct known_program;

enum { TREE_UNBORN_MAX = 8 };

struct tree {
    int load_average;   // /proc/loadavg, which ends with the newest pid
    int notices;        // of exec; or -1
    bool hears_notices; // the command's own came
    bool has_notice;    // since the last look, or is taken to have
    pid_t own_group, root, newest_pid;
    bool has_wrapped;              // so a pid below the root's may be younger
    pid_t unborn[TREE_UNBORN_MAX]; // new pids that had no process at the last look, or 0
    int64_t scanned_at, next_scan, last_change;
    int64_t paid_until; // when the early looks so far will have been earned
    bool is_fruitful;   // it has had a process to follow
    size_t ended;       // watched processes, at the last look
    struct descendant *descendants;
    size_t count, capacity, next_check;
    struct known_program *programs;
    size_t program_count, program_capacity;
};

// Call it before the command starts.
void tree_open(struct tree *tree);
void tree_close(struct tree *tree);

// `root` began at `start`.
void tree_plant(struct tree *tree, pid_t root, int64_t start);

// If a look is due, adds what it finds to `watch`. Returns when the next one is.
int64_t tree_scan(struct tree *tree, struct watch *watch);

// A descriptor to wait on besides, or -1. When it is readable, set `has_notice`.
static inline int tree_awaited(const struct tree *tree) {
    return tree->has_notice ? -1 : tree->notices;
}

#endif
