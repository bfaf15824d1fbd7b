#include "runtimes/jvm/attach.h"

#include <stdlib.h>

#include "core/clock.h"
#include "runtimes/jvm/attach_heap.h"
#include "runtimes/jvm/counter_source.h"
#include "runtimes/jvm/counters.h"
#include "runtimes/jvm/label.h"
#include "system/memory.h"
#include "system/proc.h"

#define POLL_INTERVAL (5 * GCS_MILLISECOND)

enum { TIMER_COUNT = 3 };

// One of the VM's numbered collectors, each of which times pauses of one kind.
struct timer {
    struct jvm_collector_counters counters;
    enum jvm_kind kind;
    int64_t count, time; // as much as has been sent
};

// What a timer has gained since the last poll.
struct gain {
    struct timer *timer;
    int64_t count, time;
    int64_t last_start, last_elapsed; // unknown if another pause has begun since
};

struct attachment {
    struct observer observer;
    struct gcs_stream *stream;
    struct jvm_counter_source source;
    struct gcs_text frequency, cause, last_cause;
    enum jvm_collector collector;
    struct timer timers[TIMER_COUNT];
    struct jvm_polled_heap heap;
    int64_t vm_start; // where its ticks count from, on our clock, to about a millisecond
    int64_t last_pause_end;
};

static int64_t time_in(const struct attachment *jvm, struct gcs_text place) {
    return jvm_ticks_to_time(jvm_counter_number(place), jvm->frequency);
}

// A pause is counted as it starts, and timed as it ends.
static struct gain take_gain(const struct attachment *jvm, struct timer *timer) {
    int64_t entry = time_in(jvm, timer->counters.last_entry);
    int64_t exit = time_in(jvm, timer->counters.last_exit);
    bool is_pausing = entry > exit;
    struct gain gain = {
        .timer = timer,
        .count =
            gcs_excess(jvm_counter_number(timer->counters.invocations) - is_pausing, timer->count),
        .time = gcs_excess(time_in(jvm, timer->counters.time), timer->time),
        .last_start = is_pausing ? GCS_UNKNOWN : entry,
    };
    if (gain.count == 0 || gain.time == 0)
        return (struct gain){timer, 0, 0, GCS_UNKNOWN, GCS_UNKNOWN};
    timer->count += gain.count;
    timer->time += gain.time;
    gain.last_elapsed = gain.count == 1 ? gain.time
                        : is_pausing    ? GCS_UNKNOWN
                                        : gcs_min(gcs_excess(exit, entry), gain.time);
    return gain;
}

static void send_unseen(struct attachment *jvm, enum jvm_kind kind, int64_t count, int64_t time) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_TALLY);
    jvm_set_kind(&event, kind);
    gcs_event_set(&event, GCS_AMOUNT, jvm_is_paused_collection(kind) ? count : 0);
    gcs_event_set(&event, GCS_ELAPSED, time);
    gcs_send(jvm->stream, &event);
    JVM_LABEL(jvm->stream, GCS_LOWER_BOUND, GCS_PAUSES_COUNT, GCS_PAUSES_TOTAL, GCS_PAUSES_MAX);
    gcs_send_accuracy(jvm->stream, GCS_PAUSES_MIN, GCS_UPPER_BOUND);
    for (enum gcs_field field = GCS_PAUSES_MEAN; field <= GCS_PAUSES_P999; field++)
        gcs_send_accuracy(jvm->stream, field, GCS_ESTIMATE);
}

// `cause` is empty unless this is known to be the latest pause of all.
static void send_last_pause(struct attachment *jvm, const struct gain *gain,
                            struct gcs_text cause) {
    enum jvm_kind kind = gain->timer->kind;
    // Up to JDK 10, these share the timer of CMS's full collections.
    if (gcs_text_equal(cause, GCS_TEXT("CMS Initial Mark")))
        kind = JVM_INITIAL_MARK;
    if (gcs_text_equal(cause, GCS_TEXT("CMS Final Remark")))
        kind = JVM_REMARK;
    bool is_collection = jvm_is_paused_collection(kind);
    struct gcs_event event;
    gcs_event_init(&event, is_collection ? GCS_EVENT_COLLECTION : GCS_EVENT_PAUSE);
    jvm_set_kind(&event, kind);
    if (is_collection) {
        event.flags |= GCS_PAUSED;
        jvm_set_cause(&event, cause);
    }
    int64_t latest = gcs_excess(gcs_now(), gain->last_elapsed);
    int64_t start = gain->last_start >= 0 ? gcs_add(jvm->vm_start, gain->last_start) : 0;
    start = gcs_min(gcs_max(start, jvm->last_pause_end), latest);
    jvm->last_pause_end = gcs_add(start, gain->last_elapsed);
    gcs_event_set(&event, GCS_TIME, start);
    gcs_event_set(&event, GCS_ELAPSED, gain->last_elapsed);
    if (is_collection && cause.length > 0)
        jvm_polled_heap_describe(&jvm->heap, &event, kind);
    gcs_send(jvm->stream, &event);
}

static void send_gain(struct attachment *jvm, const struct gain *gain, struct gcs_text cause) {
    bool last_is_known = gain->last_elapsed >= 0;
    int64_t unseen = gain->count - last_is_known;
    if (unseen > 0)
        send_unseen(jvm, gain->timer->kind, unseen, gain->time - gcs_max(gain->last_elapsed, 0));
    if (last_is_known)
        send_last_pause(jvm, gain, cause);
    if (jvm_is_paused_collection(gain->timer->kind) && (unseen > 0 || cause.length == 0))
        gcs_send_accuracy(jvm->stream, GCS_COLLECTIONS_FORCED, GCS_LOWER_BOUND);
}

static int by_start(const void *a, const void *b) {
    int64_t first = ((const struct gain *)a)->last_start;
    int64_t second = ((const struct gain *)b)->last_start;
    return (first > second) - (first < second);
}

static int64_t poll_counters(struct observer *observer) {
    struct attachment *jvm = (struct attachment *)observer;
    if (!jvm_counter_source_refresh(&jvm->source))
        return POLL_INTERVAL;
    struct gain gains[TIMER_COUNT];
    int64_t counts[JVM_KIND_COUNT] = {0};
    for (size_t i = 0; i < TIMER_COUNT; i++) {
        gains[i] = take_gain(jvm, &jvm->timers[i]);
        counts[jvm->timers[i].kind] = gains[i].count;
    }
    // While a collection is under way, the cause of the one before it is gone.
    bool is_idle = gcs_text_equal(jvm_counter_text(jvm->cause), GCS_TEXT(JVM_NO_CAUSE));
    struct gcs_text cause = is_idle ? jvm_counter_text(jvm->last_cause) : GCS_TEXT("");
    jvm_polled_heap_update(&jvm->heap, jvm->stream, counts[JVM_YOUNG], counts[JVM_FULL], cause);
    qsort(gains, TIMER_COUNT, sizeof *gains, by_start);
    for (size_t i = 0; i < TIMER_COUNT; i++)
        if (gains[i].count > 0)
            send_gain(jvm, &gains[i], i == TIMER_COUNT - 1 ? cause : GCS_TEXT(""));
    return POLL_INTERVAL;
}

static void detach(struct observer *observer, bool ended) {
    struct attachment *jvm = (struct attachment *)observer;
    poll_counters(observer);
    jvm_polled_heap_finish(&jvm->heap, jvm->stream);
    // A file outlasts its process, but memory does not.
    if (!ended || jvm_counter_source_refresh(&jvm->source))
        gcs_send_mark(jvm->stream, GCS_EVENT_FINISHED);
    else
        JVM_LABEL(jvm->stream, GCS_LOWER_BOUND, GCS_COLLECTIONS_COUNT, GCS_PAUSES_COUNT,
                  GCS_GC_ELAPSED);
    jvm_counter_source_close(&jvm->source);
    free(jvm);
}

static enum jvm_collector identify_collector(struct gcs_text counters) {
    static const struct {
        const char *prefix;
        enum jvm_collector collector;
    } names[] = {
        {"Serial", JVM_SERIAL},
        {"MSC", JVM_SERIAL},
        {"Parallel", JVM_PARALLEL},
        {"PS", JVM_PARALLEL},
        {"CMS", JVM_CMS},
        {"G1", JVM_G1},
        {"Z", JVM_ZGC},
        {"Shenandoah", JVM_SHENANDOAH},
    };
    for (int number = 0; number < TIMER_COUNT; number++) {
        struct gcs_text name = jvm_counter_find(counters, "sun.gc.collector.%d.name", number);
        for (size_t i = 0; i < GCS_COUNT_OF(names); i++) {
            size_t length = strlen(names[i].prefix);
            if (name.length >= length && memcmp(name.bytes, names[i].prefix, length) == 0)
                return names[i].collector;
        }
    }
    return JVM_OTHER_COLLECTOR;
}

static void find_timers(struct attachment *jvm, struct gcs_text counters) {
    for (int number = 0; number < TIMER_COUNT; number++) {
        jvm->timers[number].counters = jvm_collector_counters(counters, number);
        take_gain(jvm, &jvm->timers[number]);
    }
    // G1's third timer does not tell Remark from Cleanup, so those pauses have no kind.
    if (jvm->collector != JVM_ZGC) {
        jvm->timers[0].kind = JVM_YOUNG;
        jvm->timers[1].kind = JVM_FULL;
    } else {
        bool is_generational = jvm->timers[0].counters.invocations.length > 0;
        jvm->timers[0].kind = JVM_MINOR;
        jvm->timers[2].kind = is_generational ? JVM_MAJOR : JVM_CYCLE;
    }
}

static void describe(const struct attachment *jvm, struct gcs_text counters) {
    struct gcs_stream *stream = jvm->stream;
    gcs_send_detail(stream, GCS_DETAIL_VERSION,
                    jvm_counter_text(jvm_counter_find(counters, "java.property.java.version")));
    gcs_send_detail(stream, GCS_DETAIL_COLLECTOR, jvm_collector_name(jvm->collector));
    if (jvm->collector == JVM_ZGC) {
        gcs_send_accuracy(stream, GCS_COLLECTIONS_COUNT, GCS_ABSENT);
        gcs_send_note(stream, "From outside, ZGC shows its pauses but not its cycles.");
        return;
    }
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    if (jvm->timers[2].counters.invocations.length > 0)
        return;
    if (jvm->collector == JVM_CMS)
        gcs_send_accuracy(stream, GCS_COLLECTIONS_COUNT, GCS_UPPER_BOUND);
    if (jvm->collector == JVM_G1) // Remark and Cleanup are not timed
        JVM_LABEL(stream, GCS_LOWER_BOUND, GCS_PAUSES_COUNT, GCS_PAUSES_TOTAL, GCS_GC_ELAPSED);
}

static bool start_polling(struct attachment *jvm, pid_t pid, struct problem *problem) {
    struct gcs_text counters = {jvm->source.copy, jvm->source.size};
    jvm->frequency = jvm_counter_find(counters, "sun.os.hrt.frequency");
    jvm->cause = jvm_counter_find(counters, "sun.gc.cause");
    jvm->last_cause = jvm_counter_find(counters, "sun.gc.lastCause");
    jvm->collector = identify_collector(counters);
    int64_t started = jvm_counter_number(jvm_counter_find(counters, "sun.rt.createVmBeginTime"));
    if (started <= 0 || started > INT64_MAX / GCS_MILLISECOND)
        return fail(problem, "its VM is still starting");
    // Shenandoah adds its cycles and its pauses into one timer.
    if (jvm->collector == JVM_SHENANDOAH || jvm->collector == JVM_OTHER_COLLECTOR)
        return fail(problem, "its collector shows no pauses to the outside; start it with "
                             "`gcstats COMMAND` instead");
    jvm->last_pause_end = gcs_now();
    jvm->vm_start =
        gcs_excess(jvm->last_pause_end, gcs_excess(gcs_unix_now(), started * GCS_MILLISECOND));
    gcs_send_phase(jvm->stream, GCS_PHASE_MUT, jvm->last_pause_end, proc_cpu(pid));
    find_timers(jvm, counters);
    describe(jvm, counters);
    jvm_polled_heap_start(&jvm->heap, jvm->stream, counters, jvm->collector);
    return true;
}

struct observer *jvm_attach(const struct target *target, struct problem *problem) {
    struct attachment *jvm = allocate(1, sizeof *jvm);
    jvm->observer = (struct observer){.poll = poll_counters, .finish = detach};
    jvm->stream = target->stream;
    if (jvm_counter_source_open(&jvm->source, target->pid, problem) &&
        start_polling(jvm, target->pid, problem))
        return &jvm->observer;
    jvm_counter_source_close(&jvm->source);
    free(jvm);
    return NULL;
}
