#include "source/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "core/clock.h"
#include "runtimes/table.h"
#include "source/exec_notices.h"
#include "source/preload_path.h"
#include "source/program.h"
#include "source/tree.h"
#include "system/proc.h"

struct launch {
    char **command;
    struct executable executable; // empty for a script
    struct signals signals;
    struct listener listener;
    struct gate gate;
    int exec_notices;
    struct watch watch;
    struct watched *prepared; // the command itself, if it had to be started specially
    pid_t pid;
    int64_t start;
    bool has_announced_itself;
    size_t most_watched;
};

static void send_arguments(struct gcs_stream *stream, char *const *argv) {
    enum { CHUNK = 1000 };
    for (; *argv; argv++)
        for (size_t at = 0, size = strlen(*argv) + 1; at < size; at += CHUNK)
            gcs_send_detail(stream, GCS_DETAIL_ARGUMENTS,
                            (struct gcs_text){*argv + at, size - at < CHUNK ? size - at : CHUNK});
}

static void prepare_static_program(struct launch *launch, struct launch_plan *plan) {
    struct target target = {.executable = &launch->executable, .attachment = -1};
    const struct runtime *runtime =
        launch->executable.is_static ? runtime_of(&target, false) : NULL;
    if (!runtime || !runtime->prepare)
        return;
    launch->prepared = watch_add(&launch->watch, runtime->name);
    launch->prepared->program = launch->executable.status.st_ino;
    target = watch_target(&launch->watch, launch->prepared, &launch->executable);
    watched_set_observer(launch->prepared, runtime->prepare(&target, plan));
}

static void announce_start(const struct launch *launch, struct gcs_stream *stream) {
    gcs_send_phase(stream, GCS_PHASE_INIT, launch->start, 0);
    send_arguments(stream, launch->command);
}

// Returns how many processes can be watched at once. The program keeps the limit that it was given.
static size_t raise_descriptor_limit(void) {
    enum { FOR_OURSELVES = 20, FOR_EACH_PROCESS = 4 };
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur > FOR_OURSELVES + FOR_EACH_PROCESS
               ? (limit.rlim_cur - FOR_OURSELVES) / FOR_EACH_PROCESS
               : 1;
}

// An outer gcstats would otherwise miss our descendants without a word.
static void tell_outer_gcstats(void) {
    struct gcs_channel channel;
    if (gcs_channel_open(&channel, &(struct gcs_greeting){"gcstats", GCS_HELLO_EMBEDDED, gcs_now(),
                                                          gcs_process_cpu(), -1}))
        gcs_send_unobserved(&channel.stream,
                            "it is another gcstats, and its descendants report to it");
    gcs_channel_send_end(&channel);
    gcs_channel_close(&channel);
}

static bool has_room(const struct launch *launch) {
    return launch->watch.count < launch->most_watched;
}

// Those for whom there is no room wait in the socket's queue, where their rings are safe.
static void welcome_arrivals(struct launch *launch) {
    struct arrival arrival;
    while (has_room(launch) && listener_next(&launch->listener, &arrival)) {
        struct gcs_clocks start = {arrival.hello.start_cpu, arrival.hello.start_time};
        // For the command itself, the time that it took to load is known too.
        if (arrival.pid == launch->pid && !launch->has_announced_itself &&
            arrival.hello.executable_inode == launch->executable.status.st_ino)
            start = (struct gcs_clocks){0, launch->start};
        launch->has_announced_itself |= arrival.pid == launch->pid;
        watch_welcome(&launch->watch, &arrival, start);
    }
}

// Leaves it a zombie, whose clock can still be read.
static bool has_ended(const struct launch *launch, siginfo_t *status) {
    status->si_pid = 0;
    return waitid(P_PID, (id_t)launch->pid, status, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           status->si_pid != 0 && status->si_code != CLD_TRAPPED;
}

static void watch_until_end(struct launch *launch, siginfo_t *status) {
    struct audience *audience = launch->watch.audience;
    struct tree tree;
    tree_open(&tree, launch->pid, launch->start, launch->exec_notices);
    tree_scan(&tree, &launch->watch);
    gate_release(&launch->gate);
    for (;;) {
        int64_t next_scan = tree_scan(&tree, &launch->watch);
        struct pollfd files[] = {{launch->signals.ready, POLLIN, 0},
                                 {has_room(launch) ? launch->listener.ready : -1, POLLIN, 0},
                                 {tree_awaited(&tree), POLLIN, 0}};
        watch_wait(&launch->watch, files, GCS_COUNT_OF(files), next_scan);
        tree.has_notice |= files[2].revents != 0;
        if (files[1].revents || files[1].fd < 0)
            welcome_arrivals(launch);
        if (!files[0].revents)
            continue;
        struct signal_news news = signals_handle(&launch->signals);
        if (news.child_changed && has_ended(launch, status))
            break;
        if (news.child_changed)
            watch_wake_observers(&launch->watch);
        if (news.report_wanted) {
            watch_refresh(&launch->watch);
            audience->report_now(audience);
        }
    }
    tree_close(&tree);
}

static const char *why_no_collector(const struct executable *executable) {
    struct gcs_text loader = executable->interpreter;
    if (executable->status.st_mode & (S_ISUID | S_ISGID))
        return "the program is setuid or setgid, so no probe can enter it";
    if (executable->is_elf && !executable->is_native)
        return "the program is 32-bit, so no probe can enter it";
    if (executable->is_static)
        return "the program is statically linked, and is no runtime that gcstats can read from "
               "outside";
    if (memmem(loader.bytes, loader.length, "musl", 4))
        return "the program uses musl, and this gcstats was built for glibc";
    return "it started none of the runtimes that `gcstats runtimes` lists, or cleared LD_PRELOAD";
}

static int64_t nanoseconds_of(struct timeval time) {
    return time.tv_sec * GCS_SECOND + time.tv_usec * GCS_MICROSECOND;
}

static void conclude(struct launch *launch, const siginfo_t *status) {
    struct gcs_clocks end = {proc_cpu(launch->pid), gcs_now()};
    struct rusage usage = {0};
    wait4(launch->pid, NULL, 0, &usage);
    int64_t tree_cpu = nanoseconds_of(usage.ru_utime) + nanoseconds_of(usage.ru_stime);
    int64_t peak_rss = (int64_t)usage.ru_maxrss * 1024;
    // The kernel's peak is the largest among the program and its children.
    bool had_children = tree_cpu > end.cpu + 100 * GCS_MICROSECOND;

    listener_stop(&launch->listener);
    welcome_arrivals(launch);
    watch_end(&launch->watch, launch->pid,
              &(struct ending){ENDED, &end, status, had_children ? GCS_UNKNOWN : peak_rss});
    do {
        watch_close(&launch->watch);
        welcome_arrivals(launch);
    } while (launch->watch.count > 0);
    struct gcs_stream *stream = launch->watch.audience->sink->command;
    if (launch->watch.ever == 0)
        gcs_send_unobserved(stream, why_no_collector(&launch->executable));
    gcs_send_phase(stream, GCS_PHASE_END, end.elapsed, tree_cpu);
    gcs_send_figure(stream, GCS_BYTES_MAX_RSS, peak_rss, 0);
    send_status(stream, status);
}

static enum launch_outcome run(struct launch *launch, const char *preload, char **own_argv,
                               struct problem *problem) {
    struct launch_plan plan = {.argv = launch->command};
    prepare_static_program(launch, &plan);
    launch->start = gcs_now();
    launch->pid =
        program_start(&(struct program){launch->command[0], &plan, preload,
                                        launch->listener.address, &launch->signals, &launch->gate});
    if (launch->pid < 0) {
        int error = errno;
        bool unknown = error == ENOENT && !strchr(launch->command[0], '/');
        fail(problem, "cannot run %s: %s", launch->command[0],
             unknown ? "command not found" : strerror(error));
        return error == ENOENT ? LAUNCH_NOT_FOUND : LAUNCH_CANNOT_RUN;
    }
    signals_relay_to(&launch->signals, launch->pid, own_argv);
    launch->most_watched = raise_descriptor_limit();
    tell_outer_gcstats();
    launch->watch.child = launch->pid;
    announce_start(launch, launch->watch.audience->sink->command);
    if (launch->prepared) {
        announce_start(launch, launch->prepared->stream);
        watched_set_pid(launch->prepared, launch->pid);
    }
    siginfo_t status;
    watch_until_end(launch, &status);
    conclude(launch, &status);
    return LAUNCH_RAN;
}

enum launch_outcome launch(char **command, char **own_argv, struct audience *audience,
                           struct problem *problem) {
    struct launch launch = {.command = command, .watch = {.audience = audience}};
    char *preload = preload_path(problem);
    enum launch_outcome outcome = LAUNCH_FAILED;
    if (preload && listener_open(&launch.listener, problem)) {
        if (signals_open(&launch.signals, problem)) {
            char *path = program_find(command[0]);
            executable_open(&launch.executable, path ? path : "");
            gate_set_up(&launch.gate, path, &launch.executable);
            free(path);
            launch.exec_notices = exec_notices_open();
            outcome = run(&launch, preload, own_argv, problem);
            exec_notices_close(launch.exec_notices);
            executable_close(&launch.executable);
            watch_close(&launch.watch);
            signals_close(&launch.signals);
        }
        listener_close(&launch.listener);
    }
    free(preload);
    return outcome;
}
