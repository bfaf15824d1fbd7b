#include "runtimes/go/hold.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "core/procfs.h"
#include "system/memory.h"
#include "system/trace.h"

// Threads are listed in the order in which they were made.
static pid_t second_thread(pid_t pid) {
    int file = gcs_proc_open(pid, "task");
    if (file < 0)
        return 0;
    DIR *threads = must_have(fdopendir(file));
    pid_t found = 0;
    for (const struct dirent *entry; !found && (entry = readdir(threads)) != NULL;) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        found = thread == pid ? 0 : thread;
    }
    closedir(threads);
    return found;
}

// Whoever traces the main thread may want the others next.
static bool has_other_tracer(pid_t pid) {
    static const char label[] = "\nTracerPid:";
    char status[1024];
    const char *at =
        gcs_proc_read(pid, "status", status, sizeof status) ? strstr(status, label) : NULL;
    long tracer = at ? strtol(at + strlen(label), NULL, 10) : 0;
    return tracer != 0 && tracer != getpid();
}

void go_hold_take(struct go_hold *hold, pid_t pid) {
    pid_t thread = second_thread(pid);
    if (!thread)
        return;
    if (has_other_tracer(pid))
        hold->was_refused = hold->gave_way = true;
    else if (trace_seize(thread, PTRACE_O_TRACEEXIT))
        hold->thread = thread;
    else
        hold->was_refused = errno != ESRCH;
}

void go_hold_review(struct go_hold *hold, pid_t pid) {
    if (has_other_tracer(pid)) {
        go_hold_release(hold);
        hold->was_refused = hold->gave_way = true;
    } else if (hold->gave_way) {
        hold->was_refused = hold->gave_way = false;
    }
}

bool go_hold_tend(struct go_hold *hold) {
    struct trace_stop stop = trace_look(hold->thread);
    if (stop.state == TRACE_GONE)
        go_hold_release(hold);
    else if (stop.state != TRACE_RUNNING && stop.state != TRACE_EXITING)
        trace_resume(hold->thread, stop);
    return stop.state == TRACE_EXITING;
}

void go_hold_release(struct go_hold *hold) {
    if (hold->thread)
        trace_release(hold->thread);
    hold->thread = 0;
}
