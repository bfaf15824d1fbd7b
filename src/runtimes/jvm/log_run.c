#include "runtimes/jvm/log_run.h"

#include "runtimes/scan.h"

// Times are printed in whole milliseconds, by several threads.
static const int64_t CLOCK_SLACK = 5 * GCS_MILLISECOND;
// A larger reading at start-up is of the system's clock, not of the JVM's uptime.
static const int64_t START_UP_MAX = 60 * GCS_SECOND;

// Concurrent cycles and nested collections take numbers too. A longer step means missing lines.
enum { ID_STEP_MAX = 4 };

void log_event_init(struct gcs_event *event, enum gcs_event_type type, struct log_moment start) {
    gcs_event_init(event, type);
    gcs_event_set(event, GCS_TIME, log_moment_clock(start));
    gcs_event_set(event, GCS_UNIX_TIME, start.calendar);
}

static void send_phase(struct log_run *run, enum gcs_phase phase, struct log_moment moment) {
    struct gcs_event event;
    log_event_init(&event, GCS_EVENT_PHASE, moment);
    event.subject = (uint8_t)phase;
    if (gcs_event_has(&event, GCS_TIME))
        gcs_send(run->stream, &event);
}

void log_run_open(struct log_run *run) {
    static const enum gcs_field derived[] = {GCS_BYTES_ALLOCATED, GCS_BYTES_PROMOTED};
    static const enum gcs_field rounded[] = {GCS_BYTES_COLLECTED, GCS_BYTES_MAX_HEAP,
                                             GCS_BYTES_MAX_LIVE, GCS_BYTES_PEAK_MEMORY, GCS_GC_CPU};
    struct gcs_sink *sink = run->input->sink;
    *run = (struct log_run){.input = run->input, .stream = sink->open(sink), .latest = NO_MOMENT};
    run->last_heap = run->last_young = run->last_id = run->last_start = GCS_UNKNOWN;
    run->reclaimed = GCS_UNKNOWN;
    gcs_send_detail(run->stream, GCS_DETAIL_RUNTIME, GCS_TEXT("jvm"));
    gcs_send_figure(run->stream, GCS_COLLECTIONS_FORCED, 0, 0);
    gcs_send_accuracies(run->stream, derived, GCS_COUNT_OF(derived), GCS_ESTIMATE);
    gcs_send_accuracies(run->stream, rounded, GCS_COUNT_OF(rounded), GCS_COARSE);
}

void log_run_set_origin(struct log_run *run, struct log_moment now) {
    if (run->has_origin || run->has_work)
        return;
    run->has_origin = true;
    run->last_heap = run->last_young = 0;
    if (now.uptime >= 0 && now.uptime < START_UP_MAX)
        now = log_moment_before(now, now.uptime);
    send_phase(run, GCS_PHASE_MUT, now);
}

void log_run_set_collector(struct log_run *run, enum jvm_collector collector) {
    if (collector == run->collector || collector == JVM_OTHER_COLLECTOR)
        return;
    run->collector = collector;
    gcs_send_detail(run->stream, GCS_DETAIL_COLLECTOR, jvm_collector_name(collector));
}

static void send_exit(struct log_run *run) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_HEAP_AFTER, run->heap_at_exit);
    if (run->heap_at_exit >= 0 && run->last_heap >= 0)
        gcs_event_set(&event, GCS_ALLOCATED, gcs_excess(run->heap_at_exit, run->last_heap));
    gcs_send(run->stream, &event);
    gcs_send_mark(run->stream, GCS_EVENT_FINISHED);
}

void log_run_close(struct log_run *run) {
    if (!run->stream)
        return;
    log_run_release(run);
    if (run->end_cycles)
        run->end_cycles(run);
    if (run->exiting)
        send_exit(run);
    send_phase(run, GCS_PHASE_END, run->latest);
    gcs_send_mark(run->stream, GCS_EVENT_CLOSE);
    run->stream = NULL;
}

void log_run_check_restart(struct log_run *run, struct log_moment start, int64_t id) {
    bool numbered = id >= 0 && run->last_id >= 0;
    bool went_back = start.uptime >= 0 ? start.uptime + CLOCK_SLACK < run->last_start &&
                                             (!numbered || id <= run->last_id)
                                       : numbered && id < run->last_id;
    if (went_back) {
        struct log_moment now = run->latest;
        log_run_close(run);
        log_run_enter(run, now);
    }
    if (run->last_id >= 0 && id - run->last_id > ID_STEP_MAX) {
        gcs_send_amount(run->stream, GCS_EVENT_LOST, id - run->last_id - 1);
        run->last_heap = run->last_young = GCS_UNKNOWN;
    }
    if (id == 0 && start.uptime >= 0)
        log_run_set_origin(run,
                           (struct log_moment){0, log_time_before(start.calendar, start.uptime)});
    else if (id == 0)
        log_run_set_origin(run, NO_MOMENT);
    run->last_id = id;
    run->last_start = start.uptime;
    run->exiting = false;
}

static bool is_known(struct log_change change) { return change.before >= 0 && change.after >= 0; }

// The generations are often given more finely than their sum, or give the rest by subtraction.
static void complete_sizes(struct log_pause *pause) {
    struct log_change young = pause->young;
    if (!is_known(young))
        return;
    if (is_known(pause->old) && pause->heap.before % SCAN_MIB == 0 &&
        pause->heap.after % SCAN_MIB == 0)
        pause->heap =
            (struct log_change){young.before + pause->old.before, young.after + pause->old.after};
    else if (!is_known(pause->old) && is_known(pause->heap))
        pause->old = (struct log_change){gcs_excess(pause->heap.before, young.before),
                                         gcs_excess(pause->heap.after, young.after)};
}

static void set_sizes(struct log_run *run, struct gcs_event *event, struct log_pause *pause) {
    complete_sizes(pause);
    if (!is_known(pause->heap))
        return;
    // An empty old generation shows that nothing came before.
    if (run->last_heap < 0 && is_known(pause->young) && pause->old.before == 0)
        run->last_heap = 0;
    gcs_event_set_heap(event, &run->last_heap, pause->heap.before, pause->heap.after);
    // A concurrent sweep hides allocation from the heap's size, but not from the young one's.
    if (run->last_young >= 0 &&
        pause->young.before - run->last_young > gcs_event_get(event, GCS_ALLOCATED))
        gcs_event_set(event, GCS_ALLOCATED, pause->young.before - run->last_young);
    run->last_young = pause->young.after;
    if (pause->kind == JVM_YOUNG && is_known(pause->old))
        gcs_event_set(event, GCS_PROMOTED, gcs_excess(pause->old.after, pause->old.before));
    if (pause->kind == JVM_FULL)
        gcs_event_set(event, GCS_LIVE, pause->heap.after);
    gcs_event_set(event, GCS_COMMITTED, pause->capacity);
}

static inline void describe(struct gcs_event *event, const struct log_pause *pause,
                            enum jvm_kind kind) {
    bool collects = jvm_is_paused_collection(kind);
    log_event_init(event, collects ? GCS_EVENT_COLLECTION : GCS_EVENT_PAUSE, pause->start);
    jvm_set_kind(event, kind);
    gcs_event_set(event, GCS_SERIAL, pause->id);
    if (collects)
        jvm_set_cause(event, gcs_name_text(&pause->cause));
}

static void send_pause(struct log_run *run, struct log_pause *pause) {
    struct gcs_event event;
    if (pause->holds_young) {
        describe(&event, pause, JVM_YOUNG);
        gcs_send(run->stream, &event);
    }
    describe(&event, pause, pause->kind);
    event.flags |= event.type == GCS_EVENT_COLLECTION ? GCS_PAUSED : 0;
    gcs_event_set(&event, GCS_ELAPSED, pause->elapsed);
    gcs_event_set(&event, GCS_CPU, pause->cpu);
    set_sizes(run, &event, pause);
    gcs_send(run->stream, &event);
}

void log_run_release(struct log_run *run) {
    if (!run->holding)
        return;
    run->holding = false;
    send_pause(run, &run->held);
}

void log_run_add_pause(struct log_run *run, struct log_pause *pause, bool hold) {
    log_run_release(run);
    run->has_work = true;
    run->holding = hold;
    if (hold)
        run->held = *pause;
    else
        send_pause(run, pause);
}

void log_run_concurrent(struct log_run *run, struct gcs_text name, int64_t elapsed) {
    struct gcs_event event;
    log_event_init(&event, GCS_EVENT_CONCURRENT, log_moment_before(run->latest, elapsed));
    event.name = name;
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_send(run->stream, &event);
}

// The time lets --from and --to place this figure, and those sent after it.
static void count_now(struct log_run *run, enum gcs_field field) {
    struct gcs_event event;
    log_event_init(&event, GCS_EVENT_FIGURE, run->latest);
    event.subject = (uint8_t)field;
    gcs_event_set(&event, GCS_AMOUNT, 1);
    gcs_send(run->stream, &event);
}

void log_run_safepoint(struct log_run *run, int64_t total, int64_t reaching) {
    count_now(run, GCS_SAFEPOINTS_COUNT);
    gcs_send_figure(run->stream, GCS_SAFEPOINTS_TOTAL, total, 0);
    gcs_send_figure(run->stream, GCS_SAFEPOINTS_REACHING, reaching, 0);
}

void log_run_stall(struct log_run *run, int64_t elapsed) {
    count_now(run, GCS_STALLS_COUNT);
    gcs_send_figure(run->stream, GCS_STALLS_TOTAL, elapsed, 0);
    gcs_send_figure(run->stream, GCS_STALLS_MAX, elapsed, 0);
}

void log_run_begin_exit(struct log_run *run) {
    run->exiting = true;
    run->heap_at_exit = GCS_UNKNOWN;
}

// Where a line gives the size of a part of the heap that is in use, or NULL:
//     PSYoungGen      total 76288K, used 5244K [0x...
//     ZHeap           used 32M, capacity 128M, max capacity 128M
//     16384K max, 16384K soft max, 16384K committed, 9216K used
static const char *used_at_exit(const char *line, const char *end) {
    const char *used = scan_find(line, end, GCS_TEXT(" used"));
    if (!used)
        return NULL;
    const char *committed = scan_find(line, used, GCS_TEXT(" committed, "));
    if (committed)
        return committed + strlen(" committed, ");
    // "PermGen" and "perm gen" are no heap.
    bool is_heap =
        scan_find(line, used, GCS_TEXT(" ZHeap ")) ||
        (scan_find(line, used, GCS_TEXT(" total ")) && !scan_find(line, used, GCS_TEXT("erm")));
    return is_heap && used[strlen(" used")] == ' ' ? used + strlen(" used ") : NULL;
}

void log_run_exit_line(struct log_run *run, const char *line, const char *end) {
    gcs_accumulate(&run->heap_at_exit, scan_size(used_at_exit(line, end)));
}
