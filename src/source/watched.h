// One process with a collector, from when it is found until its stream is closed.
#ifndef SOURCE_WATCHED_H
#define SOURCE_WATCHED_H

#include <signal.h>

#include "core/process.h"
#include "runtimes/runtime.h"
#include "source/bell.h"
#include "source/shared_ring.h"
#include "source/source.h"

struct watched {
    struct gcs_stream from_probe; // sorts the ring's events between `stream` and `observer`
    struct gcs_stream *stream;
    struct observer *observer; // may be NULL
    struct shared_ring ring;
    struct bell *bell; // may be NULL
    pid_t pid;
    ino_t program; // what it runs, if it has no ring to tell of an exec; or 0
    int pidfd;     // -1 if it had ended already, or the kernel has none
    int64_t found_at, next_look, next_poll, next_heartbeat;
    struct gcs_clocks last_seen;
    int64_t peak_rss;
    bool sent_own_end; // its probe gave the last clocks and the peak RSS
};

struct ending {
    enum { ENDED, REPLACED_BY_EXEC, STILL_RUNNING } how;
    const struct gcs_clocks *at; // when, if that is known better than by looking now
    const siginfo_t *status;     // may be NULL
    int64_t peak_rss;            // or GCS_UNKNOWN
};

struct watched *watched_new(struct gcs_sink *sink, const char *runtime);
void watched_set_pid(struct watched *watched, pid_t pid);
void watched_set_observer(struct watched *watched, struct observer *observer);

// From now on its ring's writer can wake the launcher through the eventfd `wake`, if all goes well.
void watched_install_bell(struct watched *watched, int wake);

// Reads whatever is due at `now`, and returns when more will be. That is later if it `can_wait`.
int64_t watched_service(struct watched *watched, int64_t now, bool can_wait);

// Whether it has ended or run another program without `pidfd` telling, and if so how.
bool watched_is_gone(const struct watched *watched, struct ending *ending);

// Reads for the last time, closes the stream and frees `watched`.
void watched_finish(struct watched *watched, const struct ending *ending);

// Sends a status as waitid gave it.
void send_status(struct gcs_stream *stream, const siginfo_t *status);

#endif
