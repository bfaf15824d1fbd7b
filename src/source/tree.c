#include "source/tree.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/procfs.h"
#include "runtimes/table.h"
#include "system/memory.h"
#include "system/proc.h"

#define BUSY_INTERVAL (5 * GCS_MILLISECOND)
#define QUIET_INTERVAL (20 * GCS_MILLISECOND)
#define BUSY_SPELL (200 * GCS_MILLISECOND)

enum { OLD_CHECKS_PER_SCAN = 2, NEW_PIDS_MAX = 4096 };

struct descendant {
    pid_t pid;
    ino_t program; // when last looked at
    int64_t start; // of that program, as nearly as is known
    int64_t found_at;
    int64_t checked_at;
};

struct known_program {
    dev_t device;
    ino_t inode;
    struct timespec changed;
    const struct runtime *runtime;
};

static void add_descendant(struct tree *tree, pid_t pid, int64_t start) {
    tree->descendants =
        make_room(tree->descendants, &tree->capacity, tree->count, sizeof *tree->descendants);
    tree->last_change = gcs_now();
    tree->descendants[tree->count++] =
        (struct descendant){.pid = pid, .start = start, .found_at = tree->last_change};
}

void tree_open(struct tree *tree, pid_t root, int64_t start) {
    *tree = (struct tree){.load_average = open("/proc/loadavg", O_RDONLY | O_CLOEXEC),
                          .newest_pid = root};
    add_descendant(tree, root, start);
}

void tree_close(struct tree *tree) {
    if (tree->load_average >= 0)
        close(tree->load_average);
    free(tree->descendants);
    free(tree->programs);
}

static bool is_descendant(const struct tree *tree, pid_t pid) {
    for (size_t i = tree->count; i-- > 0;)
        if (tree->descendants[i].pid == pid)
            return true;
    return false;
}

static void find_new_descendants(struct tree *tree, int64_t since) {
    char line[128] = "";
    const char *last =
        pread(tree->load_average, line, sizeof line - 1, 0) > 0 ? strrchr(line, ' ') : NULL;
    pid_t newest = last ? (pid_t)strtol(last, NULL, 10) : tree->newest_pid;
    // When pids wrap round, those at the top of the range are looked for first.
    pid_t first = tree->newest_pid + 1;
    pid_t spans[2][2] = {{first, newest}, {1, 0}};
    if (newest < tree->newest_pid) {
        spans[0][1] = first + NEW_PIDS_MAX / 16;
        spans[1][1] = newest;
    }
    tree->newest_pid = newest;
    for (size_t i = 0; i < 2; i++)
        for (pid_t pid = (pid_t)gcs_max(spans[i][0], spans[i][1] - NEW_PIDS_MAX);
             pid <= spans[i][1]; pid++) {
            struct proc_status status;
            if (proc_status(pid, &status) && !status.is_thread &&
                is_descendant(tree, status.parent) && !is_descendant(tree, pid))
                add_descendant(tree, pid, gcs_max(status.start_time, since));
        }
}

static const struct runtime *recall_runtime(struct tree *tree, const struct target *target) {
    const struct stat *file = &target->executable->status;
    for (size_t i = 0; i < tree->program_count; i++) {
        const struct known_program *known = &tree->programs[i];
        if (known->inode == file->st_ino && known->device == file->st_dev &&
            known->changed.tv_sec == file->st_ctim.tv_sec &&
            known->changed.tv_nsec == file->st_ctim.tv_nsec)
            return known->runtime;
    }
    const struct runtime *runtime = runtime_of(target, false);
    tree->programs = make_room(tree->programs, &tree->program_capacity, tree->program_count,
                               sizeof *tree->programs);
    tree->programs[tree->program_count++] =
        (struct known_program){file->st_dev, file->st_ino, file->st_ctim, runtime};
    return runtime;
}

static void adopt(struct watch *watch, const struct descendant *descendant,
                  const struct runtime *runtime, const struct executable *executable) {
    struct watched *watched = watch_add(watch, runtime->name);
    gcs_send_phase(watched->stream, GCS_PHASE_INIT, descendant->start, 0);
    if (descendant->pid != watch->child)
        gcs_send_accuracy(watched->stream, GCS_TOTAL_ELAPSED, GCS_COARSE);
    watched_set_pid(watched, descendant->pid);
    watched->program = descendant->program;
    gcs_proc_send_arguments(descendant->pid, watched->stream);
    struct target target = watch_target(watch, watched, executable);
    if (runtime->follow)
        watched_set_observer(watched, runtime->follow(&target));
    else
        gcs_send_unobserved(watched->stream,
                            runtime->prepare
                                ? "it is statically linked, so it must be gcstats's own command"
                                : "it is statically linked, so no probe can enter it");
}

// Between fork and exec a child has its parent's program, and nothing of its own to report.
static bool is_fresh_fork(const struct descendant *descendant) {
    enum { FORKED_WITHOUT_EXEC = 0x40 };
    struct proc_status status;
    return proc_status(descendant->pid, &status) && (status.flags & FORKED_WITHOUT_EXEC);
}

// False once the process has gone.
static bool check_descendant(struct tree *tree, struct watch *watch, struct descendant *descendant,
                             int64_t now) {
    ino_t program = proc_executable_inode(descendant->pid);
    int64_t checked_before = descendant->checked_at;
    descendant->checked_at = now;
    if (program == 0)
        return kill(descendant->pid, 0) == 0;
    struct executable executable;
    if (program == descendant->program || !proc_open_executable(descendant->pid, &executable))
        return true;
    struct target target = {.pid = descendant->pid, .executable = &executable, .attachment = -1};
    const struct runtime *runtime = recall_runtime(tree, &target);
    if (!runtime || !is_fresh_fork(descendant)) {
        descendant->program = executable.status.st_ino;
        descendant->start = gcs_max(descendant->start, checked_before);
        watch_notice_exec(watch, descendant->pid);
        if (runtime && !watch_has(watch, descendant->pid))
            adopt(watch, descendant, runtime, &executable);
    }
    executable_close(&executable);
    return true;
}

int64_t tree_scan(struct tree *tree, struct watch *watch) {
    int64_t now = gcs_now();
    if (now < tree->next_scan)
        return tree->next_scan;
    find_new_descendants(tree, tree->scanned_at);
    tree->scanned_at = now;
    // A young process is about to exec. An old one seldom does, so those take turns.
    tree->next_check += OLD_CHECKS_PER_SCAN;
    for (size_t i = tree->count; i-- > 0;) {
        struct descendant *descendant = &tree->descendants[i];
        bool is_due = now - descendant->found_at < QUIET_INTERVAL ||
                      (i + tree->next_check) % tree->count < OLD_CHECKS_PER_SCAN;
        if (is_due && !check_descendant(tree, watch, descendant, now))
            *descendant = tree->descendants[--tree->count];
    }
    tree->next_scan = now + (now - tree->last_change < BUSY_SPELL ? BUSY_INTERVAL : QUIET_INTERVAL);
    return tree->next_scan;
}
