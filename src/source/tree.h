// Finds the descendants that no probe can enter: Go programs and statically linked ones.
//
// Tracing the tree would shut debuggers out and disarm setuid programs, so it is polled. Only the
// pids given out since the last look are examined. Where the kernel gives notice of each exec, a
// look waits for one, and so mostly comes just as a program starts. A process that begins and ends
// between two looks is missed.
#ifndef SOURCE_TREE_H
#define SOURCE_TREE_H

#include "source/known_programs.h"
#include "source/newcomers.h"
#include "source/watch.h"

struct descendant;

struct tree {
    struct newcomers newcomers;
    struct known_programs known;
    pid_t root;
    int notices;        // of exec; or -1
    bool hears_notices; // the root's own came
    bool has_notice;    // since the last look, or is taken to have
    int64_t scanned_at, next_scan, last_change;
    int64_t paid_until; // when the early looks so far will have been earned
    bool is_fruitful;   // it has had a process to follow
    size_t ended;       // watched processes, at the last look
    struct descendant *descendants;
    size_t count, capacity, next_check;
};

// `root` began at `start`, after `notices` came from exec_notices_open.
void tree_open(struct tree *tree, pid_t root, int64_t start, int notices);
void tree_close(struct tree *tree);

// If a look is due, adds what it finds to `watch`. Returns when the next one is.
int64_t tree_scan(struct tree *tree, struct watch *watch);

// A descriptor to wait on besides, or -1. When it is readable, set `has_notice`.
static inline int tree_awaited(const struct tree *tree) {
    return tree->has_notice ? -1 : tree->notices;
}

#endif
