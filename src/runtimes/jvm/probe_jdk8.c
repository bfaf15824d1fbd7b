#include "runtimes/jvm/probe_jdk8.h"

#include "preload/probe.h"
#include "runtimes/jvm/counters.h"
#include "runtimes/jvm/label.h"
#include "runtimes/jvm/probe_reading.h"
#include "runtimes/jvm/probe_structs.h"

enum { YOUNG, FULL, KIND_COUNT };

static const enum jvm_kind kinds[KIND_COUNT] = {JVM_YOUNG, JVM_FULL};

struct progress {
    int64_t count[KIND_COUNT], time[KIND_COUNT];
};

static struct jvm_collector_counters collectors[KIND_COUNT];
static struct gcs_text frequency, current_cause, last_cause;
static const uint32_t *heap_counts; // all collections, and then the full ones
static struct progress at_start;
static struct gcs_event start;

bool jdk8_is_known(void) {
    return vm_offset("CollectedHeap", "_total_collections") >= 0 &&
           vm_offset("G1CollectedHeap", "_hrm") >= 0;
}

static bool has_counters(void) { return collectors[YOUNG].invocations.length > 0; }

static struct progress read_progress(void) {
    if (!has_counters())
        return (struct progress){
            .count = {gcs_excess(heap_counts[0], heap_counts[1]), heap_counts[1]}};
    struct progress progress;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        progress.count[kind] = jvm_counter_number(collectors[kind].invocations);
        progress.time[kind] =
            jvm_ticks_to_time(jvm_counter_number(collectors[kind].time), frequency);
    }
    return progress;
}

// G1's Cleanup and the two pauses of a CMS cycle pass without an event.
static void own_up_to_unseen_pauses(void) {
    JVM_LABEL(probe_stream(), GCS_LOWER_BOUND, GCS_PAUSES_COUNT, GCS_PAUSES_TOTAL, GCS_PAUSES_MAX,
              GCS_GC_ELAPSED, GCS_GC_CPU, GCS_BYTES_COLLECTED);
}

// A Java agent runs, and may fill the heap, before the VM is up.
static void tally_early_collections(void) {
    struct progress progress = read_progress();
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (progress.count[kind] <= 0)
            continue;
        struct gcs_event event;
        gcs_event_init(&event, GCS_EVENT_TALLY);
        jvm_set_kind(&event, kinds[kind]);
        gcs_event_set(&event, GCS_AMOUNT, progress.count[kind]);
        gcs_event_set(&event, GCS_ELAPSED, has_counters() ? progress.time[kind] : GCS_UNKNOWN);
        gcs_send(probe_stream(), &event);
        JVM_LABEL(probe_stream(), GCS_LOWER_BOUND, GCS_BYTES_COLLECTED, GCS_BYTES_PROMOTED,
                  GCS_GC_CPU, GCS_COLLECTIONS_FORCED, GCS_PAUSES_MAX);
    }
}

static void pause_started(void) {
    at_start = read_progress();
    raw_init(&start, JVM_RAW_PAUSE_START);
    read_sizes(&start);
    read_clocks(&start);
    gcs_send(probe_stream(), &start);
}

// Ends a collection that another follows in the same pause. Nothing was read between them, so
// the CPU time is shared by elapsed time, and all that was freed is charged to the last.
static void split_pause(const struct gcs_event *end, int64_t elapsed) {
    int64_t left = end->values[GCS_TIME] - start.values[GCS_TIME];
    double share = elapsed < left ? (double)elapsed / (double)left : 1;
    start.values[GCS_TIME] += gcs_min(elapsed, left);
    start.values[GCS_CPU] +=
        (int64_t)(share * (double)gcs_excess(end->values[GCS_CPU], start.values[GCS_CPU]));
    struct gcs_event middle = *end;
    middle.present = 1U << GCS_AMOUNT;
    gcs_event_set(&middle, GCS_TIME, start.values[GCS_TIME]);
    gcs_event_set(&middle, GCS_CPU, start.values[GCS_CPU]);
    gcs_send(probe_stream(), &middle);
    gcs_send(probe_stream(), &start);
}

// The VM's own timing is preferred. Ours would include any wait for a CPU in our own callbacks.
static void end_pause(struct gcs_event *end, int64_t elapsed) {
    if (elapsed > 0)
        end->values[GCS_TIME] = gcs_min(end->values[GCS_TIME], start.values[GCS_TIME] + elapsed);
    gcs_send(probe_stream(), end);
}

// Only a mixed collection frees old regions. One that fills more than it frees passes for young.
static enum jvm_kind refine_kind(int kind, const struct gcs_event *end) {
    bool old_shrank = gcs_event_get(end, GCS_PROMOTED) < gcs_event_get(&start, GCS_PROMOTED);
    return kind == YOUNG && old_shrank && collector_in_use() == JVM_G1 ? JVM_MIXED : kinds[kind];
}

static struct gcs_text cause_of(int kind, int64_t index) {
    struct gcs_text cause = jvm_counter_text(current_cause);
    if (gcs_text_equal(cause, GCS_TEXT(JVM_NO_CAUSE)))
        cause = jvm_counter_text(last_cause);
    // Parallel does not keep the cause that it gives a full collection after a young one.
    bool is_ergonomic = collector_in_use() == JVM_PARALLEL && kind == FULL && index == 0 &&
                        gcs_text_equal(cause, GCS_TEXT("Allocation Failure"));
    return is_ergonomic ? GCS_TEXT("Ergonomics") : cause;
}

static void pause_finished(void) {
    if (!gcs_event_has(&start, GCS_TIME)) // it began before the callbacks were in place
        return;
    struct gcs_event end;
    raw_init(&end, JVM_RAW_PAUSE_END);
    read_clocks(&end);
    read_sizes(&end);
    struct progress now = read_progress();
    int64_t counts[KIND_COUNT] = {gcs_excess(now.count[YOUNG], at_start.count[YOUNG]),
                                  gcs_excess(now.count[FULL], at_start.count[FULL])};
    int64_t left = counts[YOUNG] + counts[FULL];
    if (left == 0 && collector_in_use() == JVM_G1) {
        gcs_event_set(&end, GCS_AMOUNT, JVM_REMARK);
        gcs_send(probe_stream(), &end);
        own_up_to_unseen_pauses();
    }
    int64_t even_share = (end.values[GCS_TIME] - start.values[GCS_TIME]) / gcs_max(left, 1);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        for (int64_t i = 0; i < counts[kind]; i++) {
            gcs_event_set(&end, GCS_AMOUNT, left == 1 ? refine_kind(kind, &end) : kinds[kind]);
            end.cause = cause_of(kind, i);
            int64_t elapsed = gcs_excess(now.time[kind], at_start.time[kind]) / counts[kind];
            if (--left > 0)
                split_pause(&end, has_counters() ? elapsed : even_share);
            else
                end_pause(&end, has_counters() ? elapsed : GCS_UNKNOWN);
        }
}

// Each callback leaves out the parameters that JVMTI passes, which it has no use for.
static bool subscribe(struct java_interface *vm) {
    void *callbacks[JVMTI_GC_FINISH + 1] = {
        [JVMTI_VM_DEATH] = (void *)send_vm_death,
        [JVMTI_GC_START] = (void *)pause_started,
        [JVMTI_GC_FINISH] = (void *)pause_finished,
    };
    struct java_interface *jvmti;
    if (JAVA_CALL(int32_t, vm, VM_GET_ENV, (void *, void *, int32_t), &jvmti, JVMTI_VERSION_1_1) !=
        JNI_OK)
        return false;
    struct jvmti_capabilities wanted = {.can_generate_garbage_collection_events = 1};
    int error = JAVA_CALL(int, jvmti, JVMTI_ADD_CAPABILITIES, (void *, void *), &wanted);
    for (int event = JVMTI_FIRST_EVENT; event <= JVMTI_GC_FINISH; event++)
        if (callbacks[event])
            error |= JAVA_CALL(int, jvmti, JVMTI_SET_EVENT_NOTIFICATION_MODE,
                               (void *, int, int, void *, ...), true, event, NULL);
    return !error && JAVA_CALL(int, jvmti, JVMTI_SET_EVENT_CALLBACKS, (void *, void *, size_t),
                               &callbacks[JVMTI_FIRST_EVENT],
                               sizeof callbacks - JVMTI_FIRST_EVENT * sizeof *callbacks) == 0;
}

bool jdk8_begin(struct java_interface *vm) {
    struct gcs_text counters = vm_counters();
    for (int kind = 0; kind < KIND_COUNT; kind++)
        collectors[kind] = jvm_collector_counters(counters, kind);
    frequency = jvm_counter_find(counters, "sun.os.hrt.frequency");
    current_cause = jvm_counter_find(counters, "sun.gc.cause");
    last_cause = jvm_counter_find(counters, "sun.gc.lastCause");
    heap_counts = vm_field(vm_follow(vm_static("Universe", "_collectedHeap")), "CollectedHeap",
                           "_total_collections");
    enum jvm_collector collector = collector_in_use();
    tally_early_collections();
    if (collector == JVM_CMS)
        own_up_to_unseen_pauses();
    if (collector == JVM_G1)
        gcs_send_accuracy(probe_stream(), GCS_BYTES_PROMOTED, GCS_COARSE);
    // The heap counts a young collection that turns into a full one as one.
    if (!has_counters() && (collector == JVM_SERIAL || collector == JVM_CMS))
        gcs_send_accuracy(probe_stream(), GCS_COLLECTIONS_COUNT, GCS_LOWER_BOUND);
    return subscribe(vm);
}
