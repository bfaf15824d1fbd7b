#include "source/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/procfs.h"
#include "system/descendants.h"
#include "system/interruption.h"
#include "system/memory.h"

#define CHECK_INTERVAL (50 * GCS_MILLISECOND)

static sigset_t awaited_signals(void) {
    sigset_t set = interrupting_signals();
    sigaddset(&set, SIGCHLD);
    return set;
}

void trials_begin(struct trials *trials) {
    signal(SIGCHLD, SIG_DFL);
    sigset_t set = awaited_signals();
    sigprocmask(SIG_BLOCK, &set, &trials->inherited_mask);
}

// Both files are in memory.
struct child {
    pid_t pid;
    int report, output;
};

// A file is opened anew, so that every trial reads the same from it. Nothing else can be read
// twice.
static int open_input(void) {
    struct stat status;
    bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    int input = open(is_file ? "/proc/self/fd/0" : "/dev/null", O_RDONLY | O_CLOEXEC);
    if (is_file)
        lseek(input, lseek(STDIN_FILENO, 0, SEEK_CUR), SEEK_SET);
    return input;
}

static _Noreturn void become_trial(const struct trials *trials, const struct trial *trial,
                                   const struct child *child) {
    // In a session of its own, it gets no Ctrl-C, and cannot stop for good by reading the terminal.
    // As a subreaper, it keeps orphans in its tree.
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open_input(), STDIN_FILENO);
    dup2(child->output, STDOUT_FILENO);
    dup2(child->output, STDERR_FILENO);
    for (char *const *variable = trial->variables; variable && *variable; variable++)
        putenv(*variable);

    // The report is named through our own table of descriptors, so that the program gets none.
    const char *fixed[] = {"gcstats",
                           trial->subcommand,
                           "-q",
                           "--json",
                           format_text("/proc/%ld/fd/%d", (long)getppid(), child->report),
                           "--"};
    size_t count = 0;
    while (trial->operands[count])
        count++;
    char **argv = allocate(GCS_COUNT_OF(fixed) + count + 1, sizeof *argv);
    memcpy(argv, fixed, sizeof fixed);
    memcpy(argv + GCS_COUNT_OF(fixed), trial->operands, count * sizeof *argv);
    sigprocmask(SIG_SETMASK, &trials->inherited_mask, NULL);
    execv("/proc/self/exe", argv);
    _exit(126);
}

// Frees all but the end of the output, and returns where that starts.
static off_t trim_output(int output) {
    struct stat status;
    off_t start = fstat(output, &status) == 0 ? gcs_excess(status.st_size, TRIAL_OUTPUT_MAX) : 0;
    if (start > 0)
        fallocate(output, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, start);
    return start;
}

static bool is_over_memory(pid_t root, int64_t limit) {
    size_t count = 0;
    pid_t *pids = limit > 0 ? list_descendants(root, &count) : NULL;
    bool over = false;
    for (size_t i = 0; i < count && !over; i++)
        over = gcs_proc_peak_rss(pids[i]) > limit;
    free(pids);
    return over;
}

// With TRIAL_DONE the child has ended, and is still to be reaped.
static enum trial_outcome supervise(struct trials *trials, const struct trial *trial,
                                    const struct child *child) {
    int64_t deadline = trial->time_limit > 0 ? gcs_add(gcs_now(), trial->time_limit) : INT64_MAX;
    sigset_t set = awaited_signals();
    for (;;) {
        if (trials->waiting)
            trials->waiting(trials);
        int number = sigtimedwait(&set, NULL, &(struct timespec){0, CHECK_INTERVAL});
        if (number > 0 && number != SIGCHLD) {
            trials->interruption = number;
            return TRIAL_INTERRUPTED;
        }
        siginfo_t status = {0};
        if (waitid(P_PID, (id_t)child->pid, &status, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            status.si_pid != 0)
            return TRIAL_DONE;
        if (gcs_now() > deadline)
            return TRIAL_TOO_SLOW;
        if (is_over_memory(child->pid, trial->memory_limit))
            return TRIAL_TOO_LARGE;
        trim_output(child->output);
    }
}

static void note_failure(struct trials *trials, const struct child *child,
                         const siginfo_t *status) {
    snprintf(trials->failure, sizeof trials->failure, "%s %d",
             status->si_code == CLD_EXITED ? "exit" : "signal", status->si_status);
    ssize_t length =
        pread(child->output, trials->output, TRIAL_OUTPUT_MAX, trim_output(child->output));
    trials->output[length > 0 ? length : 0] = '\0';
}

static enum trial_outcome see_through(struct trials *trials, const struct trial *trial,
                                      const struct child *child, json_t **report) {
    enum trial_outcome outcome = supervise(trials, trial, child);
    if (outcome != TRIAL_DONE)
        kill_tree(child->pid);
    siginfo_t status = {0};
    waitid(P_PID, (id_t)child->pid, &status, WEXITED | WNOWAIT);
    if (outcome == TRIAL_DONE && status.si_code == CLD_EXITED && status.si_status == 0) {
        FILE *file = must_have(fdopen(dup(child->report), "r"));
        *report = json_loadf(file, 0, NULL);
        fclose(file);
    }
    if (outcome == TRIAL_DONE && !*report) {
        outcome = TRIAL_FAILED;
        note_failure(trials, child, &status);
        // The zombie keeps the group's number from being given to anyone else.
        kill(-child->pid, SIGKILL);
    }
    waitpid(child->pid, NULL, 0);
    return outcome;
}

enum trial_outcome trial_run(struct trials *trials, const struct trial *trial, json_t **report) {
    *report = NULL;
    if (trials->interruption)
        return TRIAL_INTERRUPTED;
    struct child child = {.pid = -1,
                          .report = memfd_create("report", MFD_CLOEXEC),
                          .output = memfd_create("output", MFD_CLOEXEC)};
    if (child.report >= 0 && child.output >= 0 && fcntl(child.output, F_SETFL, O_APPEND) == 0)
        child.pid = fork();
    if (child.pid == 0)
        become_trial(trials, trial, &child);
    enum trial_outcome outcome = TRIAL_FAILED;
    if (child.pid > 0) {
        outcome = see_through(trials, trial, &child, report);
    } else {
        snprintf(trials->failure, sizeof trials->failure, "%s", strerror(errno));
        trials->output[0] = '\0';
    }
    close(child.report);
    close(child.output);
    return outcome;
}
