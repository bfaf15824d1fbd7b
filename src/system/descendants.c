#include "system/descendants.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/clock.h"
#include "system/memory.h"
#include "system/proc.h"

struct pid_list {
    pid_t *pids;
    size_t count, capacity;
};

static void add_pid(struct pid_list *list, pid_t pid) {
    list->pids = make_room(list->pids, &list->capacity, list->count, sizeof pid);
    list->pids[list->count++] = pid;
}

static void add_children(struct pid_list *list, pid_t parent) {
    char pattern[48];
    snprintf(pattern, sizeof pattern, "/proc/%ld/task/*/children", (long)parent);
    glob_t threads = {0};
    glob(pattern, GLOB_NOSORT, NULL, &threads);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        FILE *file = fopen(threads.gl_pathv[i], "re");
        for (char word[16]; file && fscanf(file, "%15s", word) == 1;)
            add_pid(list, (pid_t)strtol(word, NULL, 10));
        if (file)
            fclose(file);
    }
    globfree(&threads);
}

pid_t *list_descendants(pid_t root, size_t *count) {
    struct pid_list list = {0};
    add_pid(&list, root);
    for (size_t i = 0; i < list.count; i++)
        add_children(&list, list.pids[i]);
    *count = list.count;
    return list.pids;
}

void kill_tree(pid_t root) {
    enum { ROUNDS_MAX = 200 };
    // The root goes last: while it lives, a child forked at the last moment is found next round.
    kill(root, SIGSTOP);
    size_t living = 1;
    for (int round = 0; living > 0 && round < ROUNDS_MAX; round++) {
        size_t count = 0;
        pid_t *pids = list_descendants(root, &count);
        living = 0;
        for (size_t i = 1; i < count; i++) {
            struct proc_status status;
            if (proc_status(pids[i], &status) && kill(pids[i], SIGKILL) == 0)
                living += status.state != 'Z';
        }
        free(pids);
        nanosleep(&(struct timespec){0, living > 0 ? 5 * GCS_MILLISECOND : 0}, NULL);
    }
    kill(-root, SIGKILL);
    kill(root, SIGKILL);
}
