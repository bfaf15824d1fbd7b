#include "source/watched.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/procfs.h"
#include "system/memory.h"
#include "system/proc.h"

#define LOOK_INTERVAL (100 * GCS_MILLISECOND)
#define IDLE_LOOK_INTERVAL (500 * GCS_MILLISECOND)
#define HEARTBEAT_INTERVAL GCS_SECOND

static void sort_probe_event(struct gcs_stream *from_probe, const struct gcs_event *event) {
    struct watched *watched = (struct watched *)from_probe;
    if (event->type == GCS_EVENT_RAW) {
        if (watched->observer && watched->observer->decode)
            watched->observer->decode(watched->observer, event);
        return;
    }
    watched->sent_own_end |= event->type == GCS_EVENT_PHASE && event->subject == GCS_PHASE_END &&
                             !gcs_event_has(event, GCS_THREAD);
    gcs_send(watched->stream, event);
}

struct watched *watched_new(struct gcs_sink *sink, const char *runtime) {
    struct watched *watched = allocate(1, sizeof *watched);
    watched->from_probe.receive = sort_probe_event;
    watched->stream = sink->open(sink);
    watched->pidfd = -1;
    watched->found_at = gcs_now();
    watched->last_seen = (struct gcs_clocks){GCS_UNKNOWN, GCS_UNKNOWN};
    watched->peak_rss = GCS_UNKNOWN;
    gcs_send_detail(watched->stream, GCS_DETAIL_RUNTIME, gcs_text_of(runtime));
    return watched;
}

void watched_set_pid(struct watched *watched, pid_t pid) {
    watched->pid = pid;
    watched->pidfd = proc_open_pidfd(pid);
    watched_set_observer(watched, watched->observer);
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_PID);
    gcs_event_set(&event, GCS_AMOUNT, pid);
    gcs_event_set(&event, GCS_TIME, gcs_now());
    gcs_event_set(&event, GCS_UNIX_TIME, gcs_unix_now());
    gcs_send(watched->stream, &event);
}

void watched_set_observer(struct watched *watched, struct observer *observer) {
    watched->observer = observer;
    if (observer)
        observer->pid = watched->pid;
}

// What is sampled stands in for the last figures of a process that is killed before it sends them.
static void sample(struct watched *watched) {
    watched->last_seen.cpu = gcs_max(watched->last_seen.cpu, proc_cpu(watched->pid));
    watched->last_seen.elapsed = gcs_now();
    watched->peak_rss = gcs_max(watched->peak_rss, gcs_proc_peak_rss(watched->pid));
}

static void send_last_seen(struct watched *watched) {
    gcs_send_phase(watched->stream, GCS_PHASE_END, watched->last_seen.elapsed,
                   watched->last_seen.cpu);
    gcs_send_figure(watched->stream, GCS_BYTES_MAX_RSS, watched->peak_rss, 0);
}

void watched_install_bell(struct watched *watched, int wake) {
    watched->bell = bell_new(&watched->ring.reader.ring, wake);
    if (watched->observer)
        watched->observer->hears_probe = watched->bell != NULL;
}

static void look(struct watched *watched, int64_t now, bool can_wait) {
    bool could_overflow = shared_ring_is_open(&watched->ring) && !watched->bell;
    watched->next_look =
        next_tick(now, can_wait && !could_overflow ? IDLE_LOOK_INTERVAL : LOOK_INTERVAL);
    if (shared_ring_is_abandoned(&watched->ring))
        return;
    sample(watched);
    if (now >= watched->next_heartbeat) {
        send_last_seen(watched);
        watched->next_heartbeat = next_tick(now, HEARTBEAT_INTERVAL);
    }
}

int64_t watched_service(struct watched *watched, int64_t now, bool can_wait) {
    struct observer *observer = watched->observer;
    bool polls = observer && observer->poll;
    if (bell_has_rung(watched->bell) || now >= watched->next_look || now >= watched->next_poll) {
        if (shared_ring_is_open(&watched->ring))
            gcs_ring_read(&watched->ring.reader, &watched->from_probe, false);
        if (now >= watched->next_look)
            look(watched, now, can_wait);
        watched->next_poll = polls ? next_tick(now, observer->poll(observer)) : INT64_MAX;
    }
    return gcs_min(watched->next_look, watched->next_poll);
}

bool watched_is_gone(const struct watched *watched, struct ending *ending) {
    *ending = (struct ending){.how = ENDED, .peak_rss = GCS_UNKNOWN};
    if (watched->pidfd < 0) {
        struct proc_status status;
        if (!proc_status(watched->pid, &status) || status.state == 'Z')
            return true;
    }
    // A process that is dying has let go of its ring too, but it has no executable either.
    ending->how = REPLACED_BY_EXEC;
    if (watched->sent_own_end || !(watched->program || shared_ring_is_abandoned(&watched->ring)))
        return false;
    ino_t program = proc_executable_inode(watched->pid);
    return program != 0 && program != watched->program;
}

void send_status(struct gcs_stream *stream, const siginfo_t *status) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_STATUS);
    event.flags = status->si_code == CLD_EXITED ? 0 : GCS_SIGNALLED;
    gcs_event_set(&event, GCS_AMOUNT, status->si_status);
    gcs_send(stream, &event);
}

static void send_final_clocks(struct watched *watched, const struct ending *ending,
                              struct gcs_clocks found) {
    struct gcs_stream *stream = watched->stream;
    // We may have come late, so unless the moment is known, its own word is the better one.
    if (watched->sent_own_end && !ending->at)
        return;
    watched->last_seen.elapsed = found.elapsed;
    watched->last_seen.cpu = gcs_max(watched->last_seen.cpu, found.cpu);
    if (!watched->sent_own_end)
        watched->peak_rss = gcs_max(watched->peak_rss, ending->peak_rss);
    send_last_seen(watched);
    if (found.cpu < 0)
        gcs_send_accuracy(stream, GCS_TOTAL_CPU, GCS_LOWER_BOUND);
    if (!watched->sent_own_end && ending->peak_rss < 0 && ending->how != STILL_RUNNING)
        gcs_send_accuracy(stream, GCS_BYTES_MAX_RSS, GCS_LOWER_BOUND);
    if (ending->how == REPLACED_BY_EXEC && !ending->at) {
        gcs_send_accuracy(stream, GCS_TOTAL_CPU, GCS_UPPER_BOUND);
        gcs_send_accuracy(stream, GCS_TOTAL_ELAPSED, GCS_UPPER_BOUND);
    }
}

void watched_finish(struct watched *watched, const struct ending *ending) {
    struct gcs_clocks found =
        ending->at ? *ending->at : (struct gcs_clocks){proc_cpu(watched->pid), gcs_now()};
    if (ending->how == STILL_RUNNING)
        sample(watched);
    if (shared_ring_is_open(&watched->ring))
        gcs_ring_read(&watched->ring.reader, &watched->from_probe, ending->how != STILL_RUNNING);
    if (watched->observer)
        watched->observer->finish(watched->observer, ending->how != STILL_RUNNING);
    send_final_clocks(watched, ending, found);
    if (ending->status)
        send_status(watched->stream, ending->status);
    if (ending->how == REPLACED_BY_EXEC)
        gcs_send_note(watched->stream, "It ended by running another program with exec.");
    if (ending->how == STILL_RUNNING)
        gcs_send_note(watched->stream, "It was still running when gcstats stopped watching.");
    gcs_send_mark(watched->stream, GCS_EVENT_CLOSE);
    bell_free(watched->bell);
    shared_ring_close(&watched->ring);
    if (watched->pidfd >= 0)
        close(watched->pidfd);
    free(watched);
}
