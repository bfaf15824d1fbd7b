#include "source/tree.h"

#include <stdlib.h>

#include "core/clock.h"
#include "core/procfs.h"
#include "source/exec_notices.h"
#include "system/memory.h"
#include "system/proc.h"

#define SHORTEST_INTERVAL (400 * GCS_MICROSECOND)
#define QUIET_INTERVAL (20 * GCS_MILLISECOND)
#define SETTLED_INTERVAL (100 * GCS_MILLISECOND)
#define UNPROMPTED_INTERVAL GCS_SECOND
// An early look is earned in this time, or in the shorter one once looking has paid off.
#define EARLY_LOOK_PRICE (100 * GCS_MILLISECOND)
#define FRUITFUL_LOOK_PRICE (10 * GCS_MILLISECOND)

enum {
    EARLY_LOOKS_SAVED = 24,
    OLD_CHECKS_PER_SCAN = 2,
    NOTICES_OF_A_QUIET_SCAN = 2,
    NOTICES_PER_SCAN_MAX = 256
};

struct descendant {
    pid_t pid;
    ino_t program; // when last looked at
    int64_t start; // of that program, as nearly as is known
    int64_t found_at;
    int64_t checked_at;
    bool has_notice;
};

static void add_descendant(struct tree *tree, pid_t pid, int64_t start) {
    tree->descendants =
        make_room(tree->descendants, &tree->capacity, tree->count, sizeof *tree->descendants);
    tree->last_change = gcs_now();
    tree->descendants[tree->count++] =
        (struct descendant){.pid = pid, .start = start, .found_at = tree->last_change};
}

static bool is_descendant(const struct tree *tree, pid_t pid) {
    for (size_t i = tree->count; i-- > 0;)
        if (tree->descendants[i].pid == pid)
            return true;
    return false;
}

static void add_if_descendant(struct newcomers *newcomers, pid_t pid) {
    struct tree *tree = (struct tree *)newcomers;
    struct proc_status status;
    if (!is_descendant(tree, pid) && proc_status(pid, &status) &&
        is_descendant(tree, status.parent))
        add_descendant(tree, pid, gcs_max(status.start_time, tree->scanned_at));
}

void tree_open(struct tree *tree, pid_t root, int64_t start, int notices) {
    *tree = (struct tree){.root = root, .notices = notices};
    newcomers_open(&tree->newcomers, root, add_if_descendant);
    add_descendant(tree, root, start);
}

void tree_close(struct tree *tree) {
    newcomers_close(&tree->newcomers);
    free(tree->descendants);
    free(tree->known.programs);
}

static void apply_notice(struct tree *tree, struct exec_notice notice, int64_t now) {
    // The command's first program keeps the start that it was given.
    bool is_first = notice.pid == tree->root && !tree->hears_notices;
    tree->hears_notices |= is_first;
    for (size_t i = 0; i < tree->count; i++) {
        struct descendant *descendant = &tree->descendants[i];
        descendant->has_notice |= notice.pid == descendant->pid || notice.pid == 0;
        if (notice.pid != descendant->pid || is_first)
            continue;
        descendant->start = gcs_max(descendant->start, gcs_min(notice.time, now));
        tree->last_change = now;
    }
}

// The notices are taken first, so that each is of a process that the search can find.
static void catch_up(struct tree *tree, int64_t now) {
    struct exec_notice notices[NOTICES_PER_SCAN_MAX];
    size_t count = 0;
    while (tree->notices >= 0 && count < NOTICES_PER_SCAN_MAX &&
           exec_notices_next(tree->notices, &notices[count]))
        count++;
    newcomers_search(&tree->newcomers, now);
    for (size_t i = 0; i < count; i++)
        apply_notice(tree, notices[i], now);
    // While they come thick and fast, as on a busy machine, waking for the first is a waste.
    tree->has_notice = count > NOTICES_OF_A_QUIET_SCAN;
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
        gcs_send_unobserved(watched->stream, "it is statically linked, so no probe can enter it");
}

// Between fork and exec a child has its parent's program, and nothing of its own to report. Until
// exec is over, it has no arguments.
static bool has_started_program(const struct descendant *descendant) {
    enum { FORKED_WITHOUT_EXEC = 0x40 };
    struct proc_status status;
    char arguments[2];
    return proc_status(descendant->pid, &status) && !(status.flags & FORKED_WITHOUT_EXEC) &&
           gcs_proc_read(descendant->pid, "cmdline", arguments, sizeof arguments);
}

static void note_program(struct watch *watch, struct descendant *descendant, ino_t program) {
    descendant->program = program;
    descendant->start = gcs_max(descendant->start, descendant->checked_at);
    watch_notice_exec(watch, descendant->pid);
}

static void examine_program(struct tree *tree, struct watch *watch, struct descendant *descendant) {
    struct executable executable;
    if (!proc_open_executable(descendant->pid, &executable))
        return;
    const struct runtime *runtime = known_runtime_of(
        &tree->known,
        &(struct target){.pid = descendant->pid, .executable = &executable, .attachment = -1});
    if (!runtime || has_started_program(descendant)) {
        note_program(watch, descendant, executable.status.st_ino);
        if (runtime && !watch_has(watch, descendant->pid)) {
            adopt(watch, descendant, runtime, &executable);
            tree->is_fruitful = true;
        }
    }
    executable_close(&executable);
}

// False once the process has gone.
static bool check_descendant(struct tree *tree, struct watch *watch,
                             struct descendant *descendant) {
    bool may_have_changed = !tree->hears_notices || descendant->has_notice || !descendant->program;
    descendant->has_notice = false;
    struct stat file;
    if (!may_have_changed || !proc_stat_executable(descendant->pid, &file))
        return kill(descendant->pid, 0) == 0;
    if (file.st_ino == descendant->program)
        return true;
    if (known_as_no_runtime(&tree->known, &file))
        note_program(watch, descendant, file.st_ino);
    else
        examine_program(tree, watch, descendant);
    return true;
}

// A young process is about to exec, so it is checked whenever its age has doubled. An old one
// seldom does, so those take turns, fast enough to be forgotten at the rate at which new ones come.
static void check_descendants(struct tree *tree, struct watch *watch, size_t added, int64_t now) {
    size_t turns = OLD_CHECKS_PER_SCAN + added;
    tree->next_check += turns;
    for (size_t i = tree->count; i-- > 0;) {
        struct descendant *descendant = &tree->descendants[i];
        bool is_due =
            descendant->has_notice ||
            now - descendant->checked_at >= descendant->checked_at - descendant->found_at ||
            (i + tree->next_check) % tree->count < turns;
        if (!is_due)
            continue;
        if (check_descendant(tree, watch, descendant)) {
            descendant->checked_at = now;
        } else {
            *descendant = tree->descendants[--tree->count];
            tree->last_change = now;
        }
    }
}

// A process that starts or ends is often followed at once by another, so looks come quickly after a
// change and then thin out. They are rationed, so that a tree that is always changing stays cheap.
static int64_t choose_next_scan(struct tree *tree, const struct watch *watch, int64_t now) {
    // With no shell or build tool left in the tree, a new program is unlikely.
    if (!tree->is_fruitful && tree->count <= watch->count)
        return next_tick(now, SETTLED_INTERVAL);
    int64_t interval = gcs_max(gcs_excess(now, tree->last_change) / 2, SHORTEST_INTERVAL);
    int64_t price = tree->is_fruitful ? FRUITFUL_LOOK_PRICE : EARLY_LOOK_PRICE;
    int64_t paid_until = gcs_max(tree->paid_until, now - EARLY_LOOKS_SAVED * price) + price;
    int64_t early = gcs_max(now + interval, paid_until);
    int64_t regular = next_tick(now, QUIET_INTERVAL);
    if (early >= regular)
        return regular;
    tree->paid_until = paid_until;
    return early;
}

static int64_t when_due(const struct tree *tree) {
    return tree->hears_notices && !tree->has_notice
               ? next_tick(tree->scanned_at, UNPROMPTED_INTERVAL)
               : tree->next_scan;
}

int64_t tree_scan(struct tree *tree, struct watch *watch) {
    int64_t now = gcs_now();
    // The wake-up is the dear part, so one that something else has caused is used if it is near.
    size_t ended = watch->ever - watch->count;
    if (ended > tree->ended)
        tree->last_change = now;
    else if (now - tree->scanned_at < when_due(tree) - now)
        return when_due(tree);
    tree->ended = ended;

    size_t count_before = tree->count;
    catch_up(tree, now);
    check_descendants(tree, watch, tree->count - count_before, now);
    tree->scanned_at = now;
    tree->next_scan = choose_next_scan(tree, watch, now);
    return when_due(tree);
}
