#include "system/trace.h"

#include <signal.h>
#include <stdint.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "system/proc.h"

static void *as_argument(uintptr_t number) { return (void *)number; }

bool trace_seize(pid_t thread, unsigned options) {
    return ptrace(PTRACE_SEIZE, thread, NULL, as_argument(options)) == 0;
}

static struct trace_stop await(pid_t thread, int flags) {
    siginfo_t change = {0};
    if (waitid(P_PID, (id_t)thread, &change, WEXITED | WSTOPPED | WNOWAIT | __WALL | flags) != 0)
        return (struct trace_stop){TRACE_GONE, 0};
    if (change.si_pid == 0)
        return (struct trace_stop){TRACE_RUNNING, 0};
    if (change.si_code != CLD_TRAPPED)
        return (struct trace_stop){TRACE_GONE, 0};
    int signal = change.si_status & 0xff;
    switch (change.si_status >> 8) {
    case PTRACE_EVENT_STOP:
        return (struct trace_stop){signal == SIGTRAP ? TRACE_WOKEN : TRACE_SUSPENDED, 0};
    case PTRACE_EVENT_CLONE:
        return (struct trace_stop){TRACE_CLONING, 0};
    case PTRACE_EVENT_EXIT:
        return (struct trace_stop){TRACE_EXITING, 0};
    default:
        return (struct trace_stop){TRACE_SIGNALLED, signal};
    }
}

struct trace_stop trace_look(pid_t thread) {
    return await(thread, WNOHANG);
}

void trace_resume(pid_t thread, struct trace_stop stop) {
    ptrace(stop.state == TRACE_SUSPENDED ? PTRACE_LISTEN : PTRACE_CONT, thread, NULL,
           as_argument((uintptr_t)stop.signal));
}

pid_t trace_new_thread(pid_t thread) {
    unsigned long made = 0;
    ptrace(PTRACE_GETEVENTMSG, thread, NULL, &made);
    return (pid_t)made;
}

struct trace_stop trace_halt(pid_t thread) {
    if (trace_look(thread).state == TRACE_RUNNING)
        ptrace(PTRACE_INTERRUPT, thread, NULL, NULL);
    return await(thread, 0);
}

void trace_release(pid_t thread) {
    // SIGKILL takes a thread out of a stop, and so can make the request fail.
    for (struct trace_stop stop; (stop = trace_halt(thread)).state != TRACE_GONE;)
        if (ptrace(PTRACE_DETACH, thread, NULL, as_argument((uintptr_t)stop.signal)) == 0)
            return;
    // Until its tracer has waited for a dead thread, the process can neither end nor exec.
    struct proc_status status;
    if (proc_status(thread, &status) && status.is_thread)
        waitpid(thread, NULL, __WALL | WNOHANG);
}
