#include "source/attach.h"

#include <errno.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/procfs.h"
#include "runtimes/table.h"
#include "source/watch.h"
#include "system/interruption.h"
#include "system/proc.h"

static bool open_target(pid_t pid, struct executable *executable, struct problem *problem) {
    struct proc_status status;
    if (!proc_status(pid, &status))
        return fail(problem, "no such process");
    if (status.is_thread)
        return fail(problem, "that is a thread; give the id of its process");
    if (status.state == 'Z')
        return fail(problem, "it has ended");
    if (proc_open_executable(pid, executable))
        return true;
    return errno == ENOENT
               ? fail(problem, "it runs no program")
               : fail(problem, "permission denied; run gcstats as its user, or as root");
}

static bool start_watching(struct watch *watch, pid_t pid, const struct executable *executable,
                           struct problem *problem) {
    struct target target = {.pid = pid, .executable = executable, .attachment = -1};
    const struct runtime *runtime = runtime_of(&target, true);
    if (!runtime)
        return fail(problem, "it is none of the runtimes that `gcstats runtimes` lists");
    if (!runtime->attach)
        return fail(problem, "it is %s, and %s; start it with `gcstats COMMAND` instead",
                    runtime->title, runtime->why_no_attach);
    struct watched *watched = watch_add(watch, runtime->name);
    watched->program = executable->status.st_ino;
    watched_set_pid(watched, pid);
    gcs_proc_send_arguments(pid, watched->stream);
    target = watch_target(watch, watched, executable);
    watched_set_observer(watched, runtime->attach(&target, problem));
    return watched->observer != NULL;
}

static int open_signals(void) {
    static const int numbers[] = {SIGPIPE, SIGXFSZ, SIGUSR1, SIGCHLD};
    sigset_t set = interrupting_signals();
    for (size_t i = 0; i < GCS_COUNT_OF(numbers); i++)
        sigaddset(&set, numbers[i]);
    return open_signal_file(&set);
}

static void watch_until(struct watch *watch, int signals, int64_t deadline) {
    while (watch->count > 0 && gcs_now() < deadline) {
        struct pollfd file = {signals, POLLIN, 0};
        watch_wait(watch, &file, 1, deadline);
        struct signalfd_siginfo info;
        if (!file.revents || read(signals, &info, sizeof info) != sizeof info)
            continue;
        if (info.ssi_signo == SIGCHLD) {
            watch_wake_observers(watch);
        } else if (info.ssi_signo == SIGUSR1) {
            watch_refresh(watch);
            watch->audience->report_now(watch->audience);
        } else {
            return;
        }
    }
}

bool attach(pid_t pid, int64_t duration, struct audience *audience, struct problem *problem) {
    struct problem cause = {""};
    struct watch watch = {.audience = audience};
    struct executable executable;
    int signals = open_signals();
    if (open_target(pid, &executable, &cause)) {
        bool started = start_watching(&watch, pid, &executable, &cause);
        executable_close(&executable);
        if (started)
            watch_until(&watch, signals, gcs_add(gcs_now(), duration));
    }
    watch_close(&watch);
    close(signals);
    return !has_failed(&cause) || fail(problem, "cannot attach to %ld: %s", (long)pid, cause.text);
}
