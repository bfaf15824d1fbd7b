// The little of ptrace that gcstats uses. Each call takes the id of one thread.
#ifndef SYSTEM_TRACE_H
#define SYSTEM_TRACE_H

#include <stdbool.h>
#include <sys/types.h>

enum trace_state {
    TRACE_RUNNING,
    TRACE_SIGNALLED, // stopped before taking a signal
    TRACE_SUSPENDED, // stopped with its job
    TRACE_WOKEN,     // stopped only to say that its job goes on, or because we asked
    TRACE_CLONING,
    TRACE_EXITING, // its process's memory is still there
    TRACE_GONE,
};

struct trace_stop {
    enum trace_state state;
    int signal; // the one that it is owed, or 0
};

// Starts tracing without stopping the thread. `options` are PTRACE_O_ flags.
bool trace_seize(pid_t thread, unsigned options);

// Does not wait. A stop stays on record, so that its signal is still delivered if gcstats dies.
struct trace_stop trace_look(pid_t thread);

// Lets a stopped thread do what it would have done untraced.
void trace_resume(pid_t thread, struct trace_stop stop);

// Stops the thread unless it is stopped already, and waits for that.
struct trace_stop trace_halt(pid_t thread);

// The thread that one in TRACE_CLONING has made, which is traced too.
pid_t trace_new_thread(pid_t thread);

// Stops tracing, whatever state the thread is in. The end of a whole process is left on record.
void trace_release(pid_t thread);

#endif
