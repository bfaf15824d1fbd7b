#include "source/gate.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ptrace.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "runtimes/table.h"
#include "system/trace.h"

// A program that is traced through exec loses these.
static bool has_privileges(const char *path, const struct executable *executable) {
    return (executable->status.st_mode & (S_ISUID | S_ISGID)) ||
           getxattr(path, "security.capability", NULL, 0) >= 0;
}

void gate_set_up(struct gate *gate, const char *path, const struct executable *executable) {
    const struct runtime *runtime =
        runtime_of(&(struct target){.executable = executable, .attachment = -1}, false);
    gate->is_set = runtime && runtime->follow && !runtime->follows_static_only &&
                   !has_privileges(path, executable) && pipe2(gate->go_ahead, O_CLOEXEC) == 0;
}

void gate_enter(const struct gate *gate) {
    if (!gate->is_set)
        return;
    close(gate->go_ahead[1]);
    poll(&(struct pollfd){gate->go_ahead[0], POLLIN, 0}, 1, -1);
}

void gate_catch(struct gate *gate, pid_t child, int signals) {
    if (!gate->is_set)
        return;
    if (child > 0 && trace_seize(child, PTRACE_O_TRACECLONE))
        gate->held = child;
    close(gate->go_ahead[0]);
    close(gate->go_ahead[1]);
    if (!gate->held)
        return;
    poll(&(struct pollfd){signals, POLLIN, 0}, 1, -1);
    if (trace_halt(child).state == TRACE_CLONING)
        trace_release(trace_new_thread(child));
    else
        gate_release(gate);
}

void gate_release(struct gate *gate) {
    if (gate->held)
        trace_release(gate->held);
    gate->held = 0;
}
