#include "runtimes/go/observer.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/procfs.h"
#include "runtimes/go/caches.h"
#include "runtimes/go/cycles.h"
#include "runtimes/go/hold.h"
#include "system/memory.h"
#include "system/proc.h"

#define INTERVAL (20 * GCS_MILLISECOND)
#define PATIENT_INTERVAL (50 * GCS_MILLISECOND)
#define TOTALS_INTERVAL (100 * GCS_MILLISECOND)
#define SHORTEST_INTERVAL (INTERVAL / 64)
#define SEARCH_INTERVAL_MAX GCS_SECOND
#define SAMPLE_INTERVAL (250 * GCS_MILLISECOND)

#define ENDED_UNREAD "it ended before gcstats could read it"
#define NOT_READABLE "gcstats may not read its memory"
#define UNKNOWN_LAYOUT "its runtime is laid out unlike that of any Go that gcstats knows"
#define TOO_OLD "it is older than Go 1.8, or does not say which Go it is"

enum { READING_TRIES = 50 };

struct go_observer {
    struct observer base;
    ino_t program;
    struct go_binary binary;
    struct go_remote remote;
    struct go_layout layout;
    struct go_hold hold;
    struct go_cycles cycles;
    int64_t interval; // until the next reading
    int64_t read_at, next_sample, next_hold;
    bool is_patient;
    bool is_observed;
    bool saw_end; // and nothing has happened since
};

static bool open_program(struct go_observer *go, int64_t process_start) {
    go->layout = (struct go_layout){.release = go->binary.release, .process_start = process_start};
    go->interval = SHORTEST_INTERVAL;
    go->next_hold = 0;
    go->saw_end = false;
    go_cycles_begin(&go->cycles, NULL);
    return go_remote_open(&go->remote, go->base.pid, &go->binary);
}

// The launcher notices an exec by the change of file, so a program that runs itself is ours to see.
static void follow_exec_of_itself(struct go_observer *go) {
    if (proc_executable_inode(go->base.pid) != go->program)
        return;
    go_hold_release(&go->hold);
    go_remote_close(&go->remote);
    open_program(go, go->layout.process_start);
}

static void set_observed(struct go_observer *go, bool is_observed) {
    if (is_observed != go->is_observed || !is_observed)
        gcs_send_unobserved(go->cycles.stream, is_observed ? "" : UNKNOWN_LAYOUT);
    go->is_observed = is_observed;
}

// Go never has the history half written for long, unless it has been killed there.
static enum go_outcome read_steadily(struct go_observer *go, struct go_reading *reading) {
    enum go_outcome outcome = GO_CHANGING;
    for (int try = 0; try < READING_TRIES && outcome == GO_CHANGING; try++)
        outcome = go_layout_read(&go->layout, &go->remote, reading);
    return outcome;
}

// A cycle's details last only until the next. Once some are lost, a report is labelled for good,
// and so gains little from the rest. Without a hold, though, the last reading stands for the end.
static int64_t longest_interval(const struct go_observer *go) {
    if (!go->is_patient || !go->hold.thread)
        return INTERVAL;
    return go->cycles.missed_sizes ? TOTALS_INTERVAL : PATIENT_INTERVAL;
}

// Often enough that the runtime's history does not overflow, and seldom while each try is a search.
static void choose_interval(struct go_observer *go, int64_t new_cycles, bool is_searching) {
    if (new_cycles > GO_CYCLES_KEPT / 4)
        go->interval = gcs_max(go->interval / 2, SHORTEST_INTERVAL);
    else if (new_cycles < GO_CYCLES_KEPT / 16)
        go->interval =
            gcs_min(go->interval * 2, is_searching ? SEARCH_INTERVAL_MAX : longest_interval(go));
}

static void take_reading(struct go_observer *go, const struct go_reading *reading) {
    const struct go_reading *last = &go->cycles.last;
    go->saw_end &= reading->cycles == last->cycles && reading->allocated == last->allocated;
    set_observed(go, true);
    go_cycles_advance(&go->cycles, reading);
}

// With the allocation that is still in the caches. False if there was nothing to read.
static bool read_in_full(struct go_observer *go) {
    struct go_reading reading;
    enum go_outcome outcome = read_steadily(go, &reading);
    if (outcome != GO_READ && outcome != GO_CHANGING)
        return false;
    take_reading(go, &reading);
    int64_t cached = go->layout.pacer ? go_cached_allocation(&go->remote) : 0;
    go_cycles_sample(&go->cycles, gcs_max(cached, 0));
    if (cached < 0)
        gcs_send_accuracy(go->cycles.stream, GCS_BYTES_ALLOCATED, GCS_LOWER_BOUND);
    return true;
}

// It may be an exec that is ending the thread, or only the thread that is ending.
static void read_at_end(struct go_observer *go, int64_t now) {
    struct gcs_stream *stream = go->cycles.stream;
    go->saw_end = read_in_full(go);
    gcs_send_phase(stream, GCS_PHASE_END, now, proc_cpu(go->base.pid));
    gcs_send_figure(stream, GCS_BYTES_MAX_RSS, gcs_proc_peak_rss(go->hold.thread), 0);
    go_hold_release(&go->hold);
    go->next_hold = now + INTERVAL;
    go->interval = INTERVAL / 16;
    go->read_at = now;
}

static void read_running(struct go_observer *go, int64_t now) {
    if (!go->hold.thread && !go->hold.was_refused && now >= go->next_hold)
        go_hold_take(&go->hold, go->base.pid);
    struct go_reading reading;
    int64_t cycles_before = go->cycles.last.cycles;
    enum go_outcome outcome = read_steadily(go, &reading);
    if (outcome == GO_READ) {
        take_reading(go, &reading);
        if (now >= go->next_sample) {
            go_cycles_sample(&go->cycles, 0);
            go_hold_review(&go->hold, go->base.pid);
            go->next_sample = now + SAMPLE_INTERVAL;
        }
    }
    // With one thread, the runtime has yet to start.
    if (outcome == GO_NOT_FOUND && (go->hold.thread || go->hold.was_refused)) {
        set_observed(go, false);
        if (!go->layout.pacer)
            go_hold_release(&go->hold);
    }
    // A young program needs no closer watch than an old one, once its end is sure to be seen.
    if (go->hold.thread && go->cycles.last.cycles == 0)
        go->interval = gcs_max(go->interval, longest_interval(go) / 2);
    bool is_searching = outcome == GO_NOT_FOUND || (outcome == GO_READ && !go->layout.phases &&
                                                    (go->layout.history || !go->layout.pacer));
    choose_interval(go, go->cycles.last.cycles - cycles_before, is_searching);
    if (outcome == GO_GONE)
        follow_exec_of_itself(go);
    go->read_at = now;
}

static int64_t poll_go(struct observer *observer) {
    struct go_observer *go = (struct go_observer *)observer;
    int64_t now = gcs_now();
    if (go->hold.thread && go_hold_tend(&go->hold))
        read_at_end(go, now);
    else if (now - go->read_at >= go->interval / 4)
        read_running(go, now);
    return go->interval;
}

static void label_unseen_end(struct go_observer *go) {
    static const enum gcs_field growing[] = {
        GCS_BYTES_COLLECTED,    GCS_BYTES_MAX_HEAP, GCS_BYTES_MAX_LIVE, GCS_COLLECTIONS_COUNT,
        GCS_COLLECTIONS_FORCED, GCS_PAUSES_COUNT,   GCS_PAUSES_TOTAL,   GCS_GC_ELAPSED};
    gcs_send_accuracies(go->cycles.stream, growing, GCS_COUNT_OF(growing), GCS_LOWER_BOUND);
    if (go->hold.was_refused)
        gcs_send_note(go->cycles.stream,
                      "It could not be traced, so what it did after the last reading is missing.");
}

static void finish_go(struct observer *observer, bool ended) {
    struct go_observer *go = (struct go_observer *)observer;
    if (!ended)
        read_in_full(go);
    go_hold_release(&go->hold);
    if (ended && go->saw_end) {
        gcs_send_mark(go->cycles.stream, GCS_EVENT_FINISHED);
    } else if (ended && go->is_observed) {
        go_cycles_sample(&go->cycles, 0);
        label_unseen_end(go);
    }
    if (go->is_observed && go->cycles.has_split_sums)
        gcs_send_note(go->cycles.stream,
                      "Some cycles came too fast for their two pauses to be timed apart.");
    go_remote_close(&go->remote);
    free(go);
}

static void describe(struct gcs_stream *stream, const struct go_binary *binary) {
    gcs_send_kind(stream, GO_KIND, GCS_MAJOR);
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    gcs_send_accuracy(stream, GCS_BYTES_PEAK_MEMORY, GCS_LOWER_BOUND);
    if (binary->release < GO_RELEASE_WITH_PACER) {
        gcs_send_accuracy(stream, GCS_BYTES_COLLECTED, GCS_ABSENT);
        gcs_send_accuracy(stream, GCS_BYTES_MAX_HEAP, GCS_LOWER_BOUND);
        gcs_send_note(stream, "Before Go 1.19 the runtime keeps no count of the bytes allocated.");
    }
}

// NULL, with the reason in `*obstacle`, if it cannot be read.
static struct go_observer *open_observer(const struct target *target, const char **obstacle) {
    struct go_observer *go = allocate(1, sizeof *go);
    go->base = (struct observer){.poll = poll_go, .finish = finish_go, .pid = target->pid};
    go->program = target->executable->status.st_ino;
    go->binary = go_binary_describe(target->executable);
    go->cycles.stream = target->stream;
    go->is_patient = target->is_patient;
    gcs_send_detail(target->stream, GCS_DETAIL_VERSION, gcs_text_of(go->binary.version));
    struct proc_status status;
    if (go->binary.release < GO_OLDEST_RELEASE) {
        *obstacle = TOO_OLD;
    } else if (!proc_status(target->pid, &status) || !open_program(go, status.start_time)) {
        *obstacle = errno == EACCES || errno == EPERM ? NOT_READABLE : ENDED_UNREAD;
    } else {
        describe(target->stream, &go->binary);
        return go;
    }
    free(go);
    return NULL;
}

struct observer *go_follow(const struct target *target) {
    const char *obstacle = ENDED_UNREAD;
    struct go_observer *go = open_observer(target, &obstacle);
    gcs_send_unobserved(target->stream, obstacle);
    if (!go)
        return NULL;
    read_running(go, gcs_now());
    return &go->base;
}

// What the process has done so far is left out.
static const char *start_from_now(struct go_observer *go) {
    struct go_reading baseline;
    enum go_outcome outcome = read_steadily(go, &baseline);
    if (outcome == GO_NOT_FOUND || outcome == GO_GONE)
        return outcome == GO_GONE ? ENDED_UNREAD : UNKNOWN_LAYOUT;
    gcs_send_phase(go->cycles.stream, GCS_PHASE_MUT, gcs_now(), proc_cpu(go->base.pid));
    go_cycles_begin(&go->cycles, &baseline);
    if (go->layout.pacer)
        go->cycles.allocated =
            gcs_add(go->cycles.allocated, gcs_max(go_cached_allocation(&go->remote), 0));
    go->interval = INTERVAL;
    read_running(go, gcs_now());
    return NULL;
}

struct observer *go_attach(const struct target *target, struct problem *problem) {
    const char *obstacle = NULL;
    struct go_observer *go = open_observer(target, &obstacle);
    if (go && (obstacle = start_from_now(go)) == NULL)
        return &go->base;
    if (go)
        finish_go(&go->base, true);
    fail(problem, "%s", obstacle);
    return NULL;
}
