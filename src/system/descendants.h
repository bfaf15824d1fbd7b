// The tree below a child of ours that is a subreaper, so that nothing can leave it.
#ifndef SYSTEM_DESCENDANTS_H
#define SYSTEM_DESCENDANTS_H

#include <stddef.h>
#include <sys/types.h>

// A malloc'd array of `*count` pids, `root` first.
pid_t *list_descendants(pid_t root, size_t *count);

// Kills every process in the tree. `root` is left to be reaped.
void kill_tree(pid_t root);

#endif
