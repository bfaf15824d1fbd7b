#include "runtimes/jvm/log_cycles.h"

#include "runtimes/scan.h"

static const int64_t ZGC_PAGE = 2 * SCAN_MIB;

// Each cycle leaves a page or more part empty, which swamps an Eden of one or two.
static void label_eden(struct log_run *run) {
    if (run->edens == 0)
        return;
    enum gcs_accuracy accuracy = run->eden_pages > 2 * run->edens ? GCS_ESTIMATE : GCS_ABSENT;
    gcs_send_accuracy(run->stream, GCS_BYTES_ALLOCATED, accuracy);
    gcs_send_accuracy(run->stream, GCS_BYTES_COLLECTED, accuracy);
}

static void end_cycles(struct log_run *run) {
    shenandoah_end_cycle(run);
    label_eden(run);
}

static void begin_cycle(struct log_run *run, struct log_cycle *cycle, int64_t id, int64_t elapsed) {
    *cycle = (struct log_cycle){.open = true,
                                .id = id,
                                .paused = GCS_UNKNOWN,
                                .allocated = GCS_UNKNOWN,
                                .collected = GCS_UNKNOWN,
                                .capacity = GCS_UNKNOWN,
                                .start = log_moment_before(run->latest, elapsed),
                                .heap = NO_CHANGE};
    run->has_work = true;
    run->end_cycles = end_cycles;
}

static void send_pause(struct log_run *run, enum jvm_kind kind, int64_t id, int64_t elapsed) {
    struct gcs_event event;
    log_event_init(&event, GCS_EVENT_PAUSE, log_moment_before(run->latest, elapsed));
    jvm_set_kind(&event, kind);
    gcs_event_set(&event, GCS_SERIAL, id);
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_send(run->stream, &event);
}

static void send_cycle(struct log_run *run, struct log_cycle *cycle, enum jvm_kind kind) {
    struct gcs_event event;
    log_event_init(&event, GCS_EVENT_COLLECTION, cycle->start);
    jvm_set_kind(&event, kind);
    jvm_set_cause(&event, gcs_name_text(&cycle->cause));
    gcs_event_set(&event, GCS_SERIAL, cycle->id);
    gcs_event_set(&event, GCS_ELAPSED, cycle->paused);
    gcs_event_set(&event, GCS_HEAP_BEFORE, cycle->heap.before);
    gcs_event_set(&event, GCS_HEAP_AFTER, cycle->heap.after);
    gcs_event_set(&event, GCS_ALLOCATED, cycle->allocated);
    gcs_event_set(&event, GCS_COLLECTED, cycle->collected);
    gcs_event_set(&event, GCS_COMMITTED, cycle->capacity);
    gcs_send(run->stream, &event);
    cycle->open = false;
}

// The heap shrank by at least what was freed, while the program went on allocating.
static void add_change(struct log_run *run, struct log_cycle *cycle, struct log_change heap,
                       int64_t freed) {
    if (heap.before < 0 || heap.after < 0)
        return;
    if (run->last_heap >= 0)
        cycle->allocated =
            gcs_add_known(cycle->allocated, gcs_excess(gcs_add(heap.after, freed), run->last_heap));
    cycle->collected = gcs_add_known(cycle->collected, freed);
    cycle->heap = (struct log_change){gcs_max(cycle->heap.before, heap.before), heap.after};
    run->last_heap = heap.after;
}

static struct log_cycle *zgc_cycle(struct log_run *run, enum jvm_kind kind, int64_t id,
                                   int64_t elapsed) {
    struct log_cycle *cycle = kind == JVM_MINOR ? &run->minor : &run->cycle;
    if (!cycle->open || cycle->id != id) {
        // A major cycle may end long after later minor ones.
        if (kind != JVM_MAJOR || id > run->last_id)
            log_run_check_restart(run, run->latest, id);
        begin_cycle(run, cycle, id, elapsed);
    }
    log_run_set_collector(run, JVM_ZGC);
    return cycle;
}

void zgc_pause(struct log_run *run, enum jvm_kind kind, int64_t id, int64_t elapsed) {
    struct log_cycle *cycle = zgc_cycle(run, kind, id, elapsed);
    cycle->paused = gcs_add_known(cycle->paused, elapsed);
    send_pause(run, kind, id, elapsed);
}

void zgc_reclaimed(struct log_run *run, const char *row) {
    int64_t last = GCS_UNKNOWN;
    for (; *row != '\n'; row++)
        if (*row == ' ' && scan_is_digit(row[1]))
            last = scan_size(row + 1);
    run->reclaimed = gcs_add_known(run->reclaimed, last);
}

// Its live and dead bytes are each rounded down to megabytes, and together they are whole pages.
void zgc_eden(struct log_run *run, int64_t live, int64_t garbage) {
    if (live < 0 || garbage < 0)
        return;
    int64_t pages = gcs_add(live + garbage, ZGC_PAGE - 1) / ZGC_PAGE;
    run->eden = gcs_add(run->eden, gcs_max(scan_multiply(pages, ZGC_PAGE), 0));
    run->eden_pages = gcs_add(run->eden_pages, pages);
    run->edens += pages > 0;
}

// What generational ZGC says it reclaimed includes the unfilled ends of the pages that survivors of
// each age were moved to. Only Eden's pages were filled by the program.
static void add_eden(struct log_run *run, struct log_cycle *cycle, struct log_change heap) {
    int64_t held = gcs_add(run->last_heap, run->eden);
    cycle->allocated = run->eden;
    cycle->collected = gcs_excess(held, heap.after);
    cycle->heap = heap;
    run->last_heap = held - cycle->collected;
}

static int64_t zgc_freed(struct log_run *run, const struct log_cycle *cycle,
                         struct log_change heap) {
    if (run->reclaimed >= 0)
        return run->reclaimed;
    gcs_send_accuracy(run->stream, GCS_BYTES_ALLOCATED, GCS_LOWER_BOUND);
    gcs_send_accuracy(run->stream, GCS_BYTES_COLLECTED, GCS_LOWER_BOUND);
    // Minor cycles that ran meanwhile have counted the fall from where this one began.
    bool overlapped = run->minor.id > cycle->id;
    return gcs_excess(overlapped ? run->last_heap : heap.before, heap.after);
}

void zgc_end_cycle(struct log_run *run, enum jvm_kind kind, int64_t id, struct gcs_text cause,
                   struct log_change heap, int64_t elapsed) {
    struct log_cycle *cycle = zgc_cycle(run, kind, id, elapsed);
    if (run->edens > 0 && run->last_heap >= 0 && heap.after >= 0)
        add_eden(run, cycle, heap);
    else
        add_change(run, cycle, heap, zgc_freed(run, cycle, heap));
    run->reclaimed = GCS_UNKNOWN;
    run->eden = 0;
    gcs_name_set(&cycle->cause, cause);
    if (!run->has_phases && elapsed >= 0)
        log_run_concurrent(run, GCS_TEXT("Cycle"), elapsed);
    send_cycle(run, cycle, kind);
}

void shenandoah_end_cycle(struct log_run *run) {
    if (run->collector == JVM_SHENANDOAH && run->cycle.open)
        send_cycle(run, &run->cycle, JVM_CYCLE);
}

static bool begins_with(struct gcs_text text, struct gcs_text start) {
    return text.length >= start.length && memcmp(text.bytes, start.bytes, start.length) == 0;
}

// The names of causes here are those of the JVM's own list.
void shenandoah_trigger(struct log_run *run, struct gcs_text reason) {
    const char *end = reason.bytes + reason.length;
    const char *request = scan_find(reason.bytes, end, GCS_TEXT("GC request ("));
    const char *close = request ? memrchr(request, ')', (size_t)(end - request)) : NULL;
    struct gcs_text cause = GCS_TEXT("Concurrent GC");
    if (close)
        cause = gcs_text_between(request + strlen("GC request ("), close);
    else if (begins_with(reason, GCS_TEXT("Handle Allocation Failure")))
        cause = GCS_TEXT("Allocation Failure");
    else if (begins_with(reason, GCS_TEXT("Metadata GC Threshold")))
        cause = GCS_TEXT("Metadata GC Threshold");
    log_run_set_collector(run, JVM_SHENANDOAH);
    shenandoah_end_cycle(run);
    gcs_name_set(&run->cause_to_come, cause);
}

void shenandoah_step(struct log_run *run, const struct shenandoah_step *step) {
    struct log_cycle *cycle = &run->cycle;
    bool marks = begins_with(step->name, GCS_TEXT("Pause Init Mark"));
    bool resets = gcs_text_equal(step->name, GCS_TEXT("Concurrent reset"));
    bool begins = step->id >= 0 ? step->id != run->last_id
                                : resets || (marks && (!cycle->open || cycle->marking));
    if (begins) {
        shenandoah_end_cycle(run);
        log_run_check_restart(run, run->latest, step->id);
        begin_cycle(run, cycle, step->id, step->elapsed);
        cycle->cause = run->cause_to_come;
        run->cause_to_come.length = 0;
    }
    log_run_set_collector(run, JVM_SHENANDOAH);
    cycle->marking |= marks;
    cycle->capacity = gcs_max(cycle->capacity, step->capacity);
    add_change(run, cycle, step->heap, gcs_excess(step->heap.before, step->heap.after));
    if (*step->name.bytes == 'P') {
        cycle->paused = gcs_add_known(cycle->paused, step->elapsed);
        send_pause(run, JVM_CYCLE, step->id, step->elapsed);
    } else {
        log_run_concurrent(run, step->name, step->elapsed);
    }
}

void shenandoah_interrupt(struct log_run *run, struct log_pause *pause) {
    log_run_set_collector(run, JVM_SHENANDOAH);
    shenandoah_end_cycle(run);
    pause->cause = run->cause_to_come;
}
