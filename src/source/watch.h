// All the processes being watched, and the one place where gcstats waits for them.
#ifndef SOURCE_WATCH_H
#define SOURCE_WATCH_H

#include <poll.h>

#include "source/listener.h"
#include "source/source.h"
#include "source/watched.h"

// Set `audience`, and leave the rest zero.
struct watch {
    struct audience *audience;
    struct watched **processes;
    size_t count, capacity;
    size_t ever; // how many there have been
    pid_t child; // its end is left to whoever waits for it, who has its status
    int calls;   // the eventfd of all the bells, or 0
};

// Starts a stream for a process of `runtime`.
struct watched *watch_add(struct watch *watch, const char *runtime);

// Starts reading a process that has announced itself. Its run began at `start`.
void watch_welcome(struct watch *watch, const struct arrival *arrival, struct gcs_clocks start);

// What a runtime's descriptor is told of `watched`.
struct target watch_target(const struct watch *watch, const struct watched *watched,
                           const struct executable *executable);

// Finishes the streams of what `pid` ran before, if it has moved on to another program.
void watch_notice_exec(struct watch *watch, pid_t pid);

bool watch_has(const struct watch *watch, pid_t pid);

// Reads what is due, then sleeps until one of `others` is readable, more is due, or `deadline`.
void watch_wait(struct watch *watch, struct pollfd *others, size_t other_count, int64_t deadline);

// Makes everything due at once, and reads it.
void watch_refresh(struct watch *watch);

// Lets every observer look again: one of them may be waiting for a process that it traces.
void watch_wake_observers(struct watch *watch);

// Finishes the streams of `pid`.
void watch_end(struct watch *watch, pid_t pid, const struct ending *ending);

// Finishes the rest, and frees all. The watch can then be used again.
void watch_close(struct watch *watch);

#endif
