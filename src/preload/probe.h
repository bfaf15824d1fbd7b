// What every probe stands on. A probe is a runtime's probe*.c, linked with this folder into a
// library of its own that needs only libc.
//
// A probe never blocks, prints, exits or leaves errno changed. When it meets something that it does
// not know, it calls probe_give_up and leaves the runtime alone.
#ifndef PRELOAD_PROBE_H
#define PRELOAD_PROBE_H

#include "core/clock.h"
#include "core/stream.h"
#include "preload/hook.h"

// Each probe defines this. It runs once, before main, when its trigger.h holds and the process is
// under gcstats. A trigger may be wrong: confirm the runtime before touching anything.
void probe_start(void);

struct probe {
    const char *runtime; // its name in the table of runtimes
    // Sends what every stream starts with: version, kinds, accuracies. May be NULL.
    void (*describe)(struct gcs_stream *stream);
    // Runs in the child of a fork, to take the parent's totals as the new baseline. May be NULL.
    void (*forked)(void);
    // Whether a forked child that ends without having sent anything has run the program's code,
    // and has not merely failed to exec. If it has, it is reported. NULL means always.
    bool (*child_has_run)(void);
};

// Makes this process known to the launcher, with its arguments and the start of INIT. The end of
// the process is sent for you. `probe` must stay valid. `attachment` is a descriptor to hand to the
// runtime's observer, or -1. False if the launcher cannot be reached: then leave the runtime alone.
// A forked child may call it again, to hand over an attachment of its own.
bool probe_connect(const struct probe *probe, int attachment);

// The stream to the launcher, for any thread. Ask each time: a forked child connects on its first
// call, so one that only goes on to exec is never reported.
struct gcs_stream *probe_stream(void);

// Has the runtime's observer polled now, for a probe that has written much outside the stream.
void probe_call_observer(void);

// Whether this very process has connected: false in a forked child that has sent nothing.
bool probe_is_connected(void);

// For the end of a process: the same, but a forked child connects first if it has run.
bool probe_connect_at_end(void);

// The phase begins now.
void probe_enter(enum gcs_phase phase);

// `_exit` skips exit handlers. This hooks it in `object` (as for hook_import), to call `last_words`
// and send the end of the process. Neither is done unless probe_connect_at_end holds.
void probe_on_exit_at_once(const char *object, void (*last_words)(void));

// Reports the process as not observed. `reason` is a lower-case clause.
void probe_give_up(const struct probe *probe, const char *reason);

#endif
