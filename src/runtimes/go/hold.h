// Traces one thread of a Go program, so that the program's memory outlasts its end for one more
// reading: a traced thread stops on its way out, even after SIGKILL.
//
// The thread is the first one after the main one. That is Go's system monitor, which never ends
// and runs none of the program's code: it makes no exec, fork or ptrace call, and is sent no
// preemption signal.
#ifndef RUNTIMES_GO_HOLD_H
#define RUNTIMES_GO_HOLD_H

#include <stdbool.h>
#include <sys/types.h>

struct go_hold {
    pid_t thread; // or 0
    bool was_refused, gave_way;
};

// Does nothing if the process has no second thread yet.
void go_hold_take(struct go_hold *hold, pid_t pid);

// Gives way to a debugger that has attached, which would wait for the thread. A refusal is
// forgotten once there is no other tracer, so that the thread may be taken again.
void go_hold_review(struct go_hold *hold, pid_t pid);

// Passes on the thread's signals and stops. True if it is now waiting, on its way out, for release.
bool go_hold_tend(struct go_hold *hold);

void go_hold_release(struct go_hold *hold);

#endif
