// MLton always counts, and with the switch behind MLton.Rusage.measureGC it calls getrusage at both
// ends of each pause. The probe sets that switch, and reads the counts in those calls. The runtime
// is given no option and prints nothing for us, so the user's own messages and summary are intact.
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "preload/image.h"
#include "preload/probe.h"
#include "runtimes/mlton/facts.h"
#include "runtimes/mlton/probe_state.h"

struct moment {
    const void *caller;
    int64_t time, cpu;
    int64_t old_bytes, nursery_bytes;
    struct mlton_statistics statistics;
};

static int (*real_sigaltstack)(const stack_t *stack, stack_t *old_stack);
static int (*real_getrusage)(int who, struct rusage *usage);
static struct mlton_state state;
static bool watching, is_forked;
static struct mlton_statistics reported;
static int64_t nursery_of_parent; // in use at a fork, and not yet counted as allocated

static struct {
    enum { OVER, RUNNING, PERHAPS_OVER } stage;
    struct moment start, end;
} pause_now;

static const void *caller_at_ends; // known once a pause is over

static int64_t collections_in(const struct mlton_statistics *statistics) {
    return statistics->copying_count + statistics->mark_compact_count + statistics->minor_count;
}

static int64_t nursery_in_use(void) {
    return gcs_excess((int64_t)state.head->frontier, (int64_t)state.heap->nursery);
}

// False if there was no collection of that kind between `reported` and `now`.
static bool make_collection(struct gcs_event *event, enum mlton_kind kind,
                            const struct mlton_statistics *now) {
    int64_t count = mlton_count_of(now, kind) - mlton_count_of(&reported, kind);
    if (count == 0)
        return false;
    mlton_init_event(event, count == 1 ? GCS_EVENT_COLLECTION : GCS_EVENT_TALLY, kind);
    gcs_event_set(event, GCS_AMOUNT, count == 1 ? GCS_UNKNOWN : count);
    mlton_set_survivors(event, kind,
                        mlton_survivors_of(now, kind) - mlton_survivors_of(&reported, kind));
    return true;
}

static int64_t take_allocation(const struct mlton_statistics *now) {
    int64_t bytes = now->allocated - reported.allocated;
    int64_t inherited = gcs_min(bytes, nursery_of_parent);
    nursery_of_parent -= inherited;
    return bytes - inherited;
}

static void send_peak(enum gcs_field field, int64_t before, int64_t now) {
    if (now != before)
        gcs_send_figure(probe_stream(), field, now, 0);
}

static void send_growth(const char *counter, int64_t before, int64_t now) {
    if (now != before)
        gcs_send_counter(probe_stream(), counter, now - before, 0);
}

static void report_totals(const struct mlton_statistics *now) {
    send_peak(GCS_BYTES_MAX_HEAP, reported.max_heap, now->max_heap);
    send_peak(GCS_BYTES_MAX_LIVE, reported.max_live, now->max_live);
    send_peak(GCS_BYTES_MAX_STACK, reported.max_stack, now->max_stack);
    send_growth(GCS_COUNTER_CARDS_MARKED, reported.cards_marked, now->cards_marked);
    send_growth(GCS_COUNTER_BYTES_SCANNED, reported.scanned, now->scanned);
    send_growth(GCS_COUNTER_BYTES_HASH_CONSED, reported.hash_consed, now->hash_consed);
    reported = *now;
}

// The minor collections of MLton.GC.unpack and of the exit, which the runtime takes for no pause,
// and all that happened while the program had turned the switch off.
static void report_untimed_work(const struct mlton_statistics *now, int64_t pauses_missed) {
    struct gcs_stream *stream = probe_stream();
    struct gcs_event event;
    for (enum mlton_kind kind = 0; kind <= MLTON_MINOR; kind++)
        if (make_collection(&event, kind, now))
            gcs_send(stream, &event);
    gcs_send_figure(stream, GCS_BYTES_ALLOCATED, take_allocation(now), 0);
    report_totals(now);
    static const enum gcs_field timed[] = {GCS_GC_CPU,     GCS_GC_ELAPSED,   GCS_PAUSES_COUNT,
                                           GCS_PAUSES_MAX, GCS_PAUSES_TOTAL, GCS_BYTES_COLLECTED};
    if (pauses_missed > 0)
        gcs_send_accuracies(stream, timed, GCS_COUNT_OF(timed), GCS_LOWER_BOUND);
}

// A pause may hold a minor collection, a major one, both, or only the growth of a stack. It is
// charged to the last of them.
static void report_pause(void) {
    const struct moment *start = &pause_now.start, *end = &pause_now.end;
    struct gcs_stream *stream = probe_stream();
    struct gcs_event event, major;
    gcs_event_init(&event, GCS_EVENT_PAUSE);
    bool has_minor = make_collection(&event, MLTON_MINOR, &end->statistics);
    if (make_collection(&major, MLTON_COPYING, &end->statistics) ||
        make_collection(&major, MLTON_MARK_COMPACT, &end->statistics)) {
        gcs_event_set(&event, GCS_TIME, start->time);
        if (has_minor)
            gcs_send(stream, &event);
        event = major;
    }
    // The runtime adds the nursery to its count in the pause, and then any new stack.
    int64_t held = start->old_bytes + end->statistics.allocated - start->statistics.allocated;
    event.flags |= GCS_PAUSED;
    gcs_event_set(&event, GCS_SERIAL, end->statistics.pauses);
    gcs_event_set(&event, GCS_TIME, start->time);
    gcs_event_set(&event, GCS_ELAPSED, end->time - start->time);
    gcs_event_set(&event, GCS_CPU, end->cpu - start->cpu);
    gcs_event_set(&event, GCS_HEAP_BEFORE, start->old_bytes + start->nursery_bytes);
    gcs_event_set(&event, GCS_HEAP_AFTER, end->old_bytes);
    gcs_event_set(&event, GCS_COLLECTED, gcs_excess(held, end->old_bytes));
    gcs_event_set(&event, GCS_ALLOCATED, take_allocation(&end->statistics));
    gcs_send(stream, &event);
    report_totals(&end->statistics);
    pause_now.stage = OVER;
    if (end->caller != start->caller)
        caller_at_ends = end->caller;
}

static void note_moment(struct moment *moment, const struct rusage *usage, const void *caller) {
    moment->caller = caller;
    moment->time = gcs_now();
    moment->cpu = mlton_cpu_in(usage);
    moment->old_bytes = (int64_t)state.heap->old_size;
    moment->nursery_bytes = nursery_in_use();
    moment->statistics = state.controls->statistics;
}

static void begin_pause(const struct mlton_statistics *now, const struct rusage *usage,
                        const void *caller) {
    if (!mlton_find_heap(&state)) {
        watching = false;
        gcs_send_unobserved(probe_stream(), MLTON_WHY_UNKNOWN);
        return;
    }
    int64_t pauses_missed = now->pauses - reported.pauses - 1;
    if (pauses_missed > 0 || collections_in(now) != collections_in(&reported))
        report_untimed_work(now, pauses_missed);
    note_moment(&pause_now.start, usage, caller);
    pause_now.stage = RUNNING;
}

// For its summary the runtime also times each collection within a pause. In the first pause a call
// that starts one looks like the end, until the next call finds that a collection has been counted.
static void settle_pause(const struct mlton_statistics *now) {
    const struct mlton_statistics *then = &pause_now.end.statistics;
    if (now->pauses == then->pauses && collections_in(now) > collections_in(then))
        pause_now.stage = RUNNING;
    else
        report_pause();
}

static void follow_pause(const struct rusage *usage, const void *caller) {
    const struct mlton_statistics *now = &state.controls->statistics;
    if (pause_now.stage == RUNNING) {
        note_moment(&pause_now.end, usage, caller);
        pause_now.stage = PERHAPS_OVER;
        if (!state.controls->prints_summary || caller == caller_at_ends)
            report_pause();
        return;
    }
    if (pause_now.stage == PERHAPS_OVER)
        settle_pause(now);
    if (pause_now.stage == OVER && now->pauses != reported.pauses && state.head->in_collector)
        begin_pause(now, usage, caller);
}

static int getrusage_and_follow(int who, struct rusage *usage) {
    int result = real_getrusage(who, usage);
    if (watching && result == 0 && who == RUSAGE_SELF) {
        int error = errno;
        follow_pause(usage, __builtin_return_address(0));
        errno = error;
    }
    return result;
}

static void report_end(void) {
    if (!watching || !probe_connect_at_end())
        return;
    if (pause_now.stage == PERHAPS_OVER)
        report_pause();
    struct gcs_stream *stream = probe_stream();
    const struct mlton_statistics *now = &state.controls->statistics;
    report_untimed_work(now, now->pauses - reported.pauses);
    // Posix.Process.exit and a fatal error skip the shutdown, in which the last nursery is counted.
    if (mlton_find_heap(&state) && state.heap->start) {
        gcs_send_figure(stream, GCS_BYTES_ALLOCATED,
                        gcs_excess(nursery_in_use(), nursery_of_parent), 0);
        gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED, GCS_LOWER_BOUND);
    }
    gcs_send_mark(stream, GCS_EVENT_FINISHED);
}

static void forget_parent(void) {
    if (!watching)
        return;
    is_forked = true;
    pause_now.stage = OVER;
    reported = state.controls->statistics;
    reported.max_heap = reported.max_stack = 0;
    nursery_of_parent = mlton_find_heap(&state) ? nursery_in_use() : 0;
}

static void describe(struct gcs_stream *stream) {
    if (!watching)
        return;
    mlton_send_kinds(stream);
    gcs_send_counter(stream, GCS_COUNTER_CARDS_MARKED, 0, 0);
    gcs_send_counter(stream, GCS_COUNTER_BYTES_SCANNED, 0, 0);
    gcs_send_counter(stream, GCS_COUNTER_BYTES_HASH_CONSED, 0, 0);
    // The frontier may have been stale at the fork.
    if (is_forked)
        gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED, GCS_ESTIMATE);
}

static const struct probe mlton_probe = {
    .runtime = "mlton", .describe = describe, .forked = forget_parent};

// NULL if the program can be observed.
static const char *find_obstacle(void) {
    if (!mlton_find_controls(&state))
        return image_text(&state.image, MLTON_MARK) ? MLTON_WHY_UNKNOWN
               : image_text(&state.image, MPL_MARK)
                   ? "MPL's collector is known only by its summary: give that to gcstats read"
                   : "";
    return mlton_was_built_with(&state, "stop") ? MLTON_WHY_STOPPED : NULL;
}

static void start_watching(void) {
    const char *obstacle = find_obstacle();
    if (obstacle) {
        if (obstacle[0])
            probe_give_up(&mlton_probe, obstacle);
        return;
    }
    watching = true;
    if (!probe_connect(&mlton_probe, -1) ||
        !hook_import(IN_EXECUTABLE, "getrusage", (void *)getrusage_and_follow, &real_getrusage))
        return;
    state.controls->measures_pauses = true;
    atexit(report_end);
    probe_enter(GCS_PHASE_MUT);
}

// The runtime makes its signal stack just after it has set its defaults.
static int sigaltstack_and_start(const stack_t *stack, stack_t *old_stack) {
    static atomic_flag started = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&started)) {
        int error = errno;
        start_watching();
        errno = error;
    }
    return real_sigaltstack(stack, old_stack);
}

void probe_start(void) {
    state.image = image_of_executable();
    hook_import(IN_EXECUTABLE, "sigaltstack", (void *)sigaltstack_and_start, &real_sigaltstack);
}
