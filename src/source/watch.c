#include "source/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/procfs.h"
#include "runtimes/table.h"
#include "system/memory.h"

// A descendant that is killed is known by its last sample, which must be recent beside its age.
#define YOUTH GCS_SECOND

struct watched *watch_add(struct watch *watch, const char *runtime) {
    watch->processes =
        make_room(watch->processes, &watch->capacity, watch->count, sizeof(struct watched *));
    watch->ever++;
    return watch->processes[watch->count++] = watched_new(watch->audience->sink, runtime);
}

static void finish_at(struct watch *watch, size_t index, const struct ending *ending) {
    watched_finish(watch->processes[index], ending);
    watch->processes[index] = watch->processes[--watch->count];
}

struct target watch_target(const struct watch *watch, const struct watched *watched,
                           const struct executable *executable) {
    return (struct target){.pid = watched->pid,
                           .executable = executable,
                           .stream = watched->stream,
                           .attachment = -1,
                           .wants_spans = watch->audience->sink->wants_spans,
                           .is_patient = watch->audience->is_patient};
}

// A new runtime in a known process marks the moment when exec ended the old one.
static void end_predecessors(struct watch *watch, const struct arrival *arrival) {
    struct gcs_clocks at = {arrival->hello.start_cpu, arrival->hello.start_time};
    struct ending ending = {.how = REPLACED_BY_EXEC, .at = &at, .peak_rss = GCS_UNKNOWN};
    for (size_t i = watch->count; i-- > 0;) {
        const struct watched *watched = watch->processes[i];
        if (watched->pid == arrival->pid && shared_ring_is_abandoned(&watched->ring))
            finish_at(watch, i, &ending);
    }
}

// NULL if the ring is open.
static const char *open_ring(struct watched *watched, const struct arrival *arrival) {
    bool opened = arrival->ring >= 0 && shared_ring_open(&watched->ring, arrival->ring);
    if (arrival->hello.version != GCS_CHANNEL_VERSION) {
        shared_ring_close(&watched->ring);
        return "it was built with a libgcstats that this gcstats cannot read";
    }
    if (opened)
        return NULL;
    if (arrival->hello.error == EFBIG)
        return "its limit on file size (ulimit -f) leaves no room for shared memory";
    return arrival->hello.error ? "it had no memory or descriptor to spare for reporting"
                                : "gcstats had no memory or descriptor to spare for it";
}

void watch_welcome(struct watch *watch, const struct arrival *arrival, struct gcs_clocks start) {
    const struct gcs_hello *hello = &arrival->hello;
    end_predecessors(watch, arrival);
    struct watched *watched = watch_add(watch, hello->runtime);
    gcs_send_phase(watched->stream,
                   hello->flags & GCS_HELLO_FORKED ? GCS_PHASE_MUT : GCS_PHASE_INIT, start.elapsed,
                   start.cpu);
    watched_set_pid(watched, arrival->pid);
    const char *failure = open_ring(watched, arrival);
    if (failure)
        gcs_send_unobserved(watched->stream, failure);
    if (watched->ring.reader.ring.capacity < GCS_RING_ROOM_FOR_ARGUMENTS)
        gcs_proc_send_arguments(arrival->pid, watched->stream);

    const struct runtime *runtime =
        hello->flags & GCS_HELLO_EMBEDDED ? NULL : runtime_named(hello->runtime);
    if (!failure && runtime && runtime->accompany) {
        struct target target = watch_target(watch, watched, NULL);
        target.attachment = arrival->attachment;
        watched_set_observer(watched, runtime->accompany(&target));
    } else if (arrival->attachment >= 0) {
        close(arrival->attachment);
    }
}

void watch_notice_exec(struct watch *watch, pid_t pid) {
    struct ending ending;
    for (size_t i = watch->count; i-- > 0;)
        if (watch->processes[i]->pid == pid && watched_is_gone(watch->processes[i], &ending) &&
            ending.how == REPLACED_BY_EXEC)
            finish_at(watch, i, &ending);
}

bool watch_has(const struct watch *watch, pid_t pid) {
    for (size_t i = 0; i < watch->count; i++)
        if (watch->processes[i]->pid == pid)
            return true;
    return false;
}

static void install_bell(struct watch *watch, struct watched *watched) {
    if (watched->bell || !shared_ring_is_open(&watched->ring))
        return;
    if (watch->calls <= 0)
        watch->calls = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (watch->calls > 0)
        watched_install_bell(watched, watch->calls);
}

static int64_t service(struct watch *watch, struct watched *watched, int64_t now) {
    bool is_child = watched->pid == watch->child;
    // Most descendants are gone before their second look, and so are spared the thread.
    if (now >= watched->next_look && (is_child || watched->next_look > 0))
        install_bell(watch, watched);
    return watched_service(
        watched, now, watch->audience->is_patient && (is_child || now - watched->found_at > YOUTH));
}

// Returns when more will be due.
static int64_t service_all(struct watch *watch) {
    int64_t now = gcs_now();
    int64_t due = INT64_MAX;
    for (size_t i = watch->count; i-- > 0;) {
        struct watched *watched = watch->processes[i];
        // Not at its first reading: after an exec, a successor may be about to give the moment.
        bool checks = watched->next_look > 0 && now >= watched->next_look;
        struct ending ending;
        if ((checks || watched->pidfd < 0) && watched_is_gone(watched, &ending) &&
            (ending.how != ENDED || watched->pid != watch->child))
            finish_at(watch, i, &ending);
        else
            due = gcs_min(due, service(watch, watched, now));
    }
    return due;
}

void watch_wait(struct watch *watch, struct pollfd *others, size_t other_count, int64_t deadline) {
    size_t count_before = watch->count;
    deadline = gcs_min(deadline, service_all(watch));
    // The caller may have been waiting for just that end.
    if (watch->count < count_before)
        deadline = 0;
    int64_t idle_for = watch->audience->idle(watch->audience);

    size_t count = watch->count;
    size_t last = 2 * count + other_count;
    struct pollfd *files = allocate(last + 1, sizeof *files);
    files[last] = (struct pollfd){watch->calls > 0 ? watch->calls : -1, POLLIN, 0};
    for (size_t i = 0; i < count; i++) {
        const struct watched *watched = watch->processes[i];
        int wake = watched->observer ? watched->observer->wake : 0;
        files[2 * i] =
            (struct pollfd){watched->pid == watch->child ? -1 : watched->pidfd, POLLIN, 0};
        files[2 * i + 1] = (struct pollfd){wake > 0 ? wake : -1, POLLIN, 0};
    }
    memcpy(&files[2 * count], others, other_count * sizeof *files);
    int64_t wait = gcs_min(gcs_min(gcs_excess(deadline, gcs_now()), idle_for), 3600 * GCS_SECOND);
    struct timespec timeout = {wait / GCS_SECOND, wait % GCS_SECOND};
    if (ppoll(files, last + 1, &timeout, NULL) < 0)
        nanosleep(&(struct timespec){0, GCS_MILLISECOND}, NULL);
    memcpy(others, &files[2 * count], other_count * sizeof *files);
    if (files[last].revents)
        eventfd_read(watch->calls, &(eventfd_t){0});

    for (size_t i = count; i-- > 0;) {
        if (files[2 * i].revents)
            finish_at(watch, i, &(struct ending){.how = ENDED, .peak_rss = GCS_UNKNOWN});
        else if (files[2 * i + 1].revents)
            watch->processes[i]->next_poll = 0;
    }
    free(files);
}

void watch_refresh(struct watch *watch) {
    for (size_t i = 0; i < watch->count; i++) {
        struct watched *watched = watch->processes[i];
        watched->next_look = watched->next_heartbeat = 0;
    }
    service_all(watch);
}

void watch_wake_observers(struct watch *watch) {
    for (size_t i = 0; i < watch->count; i++)
        watch->processes[i]->next_poll = 0;
}

void watch_end(struct watch *watch, pid_t pid, const struct ending *ending) {
    for (size_t i = watch->count; i-- > 0;)
        if (watch->processes[i]->pid == pid)
            finish_at(watch, i, ending);
}

void watch_close(struct watch *watch) {
    while (watch->count > 0) {
        const struct watched *watched = watch->processes[watch->count - 1];
        struct pollfd end = {watched->pidfd, POLLIN, 0};
        struct ending ending = {.how = ENDED, .peak_rss = GCS_UNKNOWN};
        if (poll(&end, 1, 0) <= 0 && !watched_is_gone(watched, &ending))
            ending.how = STILL_RUNNING;
        finish_at(watch, watch->count - 1, &ending);
    }
    free(watch->processes);
    watch->processes = NULL;
    watch->capacity = 0;
    if (watch->calls > 0)
        close(watch->calls);
    watch->calls = 0;
}
