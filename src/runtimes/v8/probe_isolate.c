#include "runtimes/v8/probe_isolate.h"

#include <pthread.h>
#include <stdatomic.h>

#include "preload/probe.h"
#include "runtimes/v8/names.h"

enum { MAIN_THREAD = 0, YOUNG_SPACES_MAX = 2 };

struct heap {
    int64_t used, committed;
    int64_t old; // the part of `used` outside the young generation
};

// Node keeps each isolate on one thread for life.
static _Thread_local struct follower {
    int64_t thread;
    enum { STARTING, RUNNING, ENDED } state;
    size_t young_spaces[YOUNG_SPACES_MAX], young_space_count;
    int64_t last_heap;
    int64_t marking_sent;
    // The collection under way.
    struct heap before;
    clockid_t cpu_clock;
    int64_t start, start_cpu;
} self;

static _Atomic int64_t threads_started, threads_running;
static int64_t main_end, main_end_cpu;

static void find_young_spaces(struct v8_isolate *isolate) {
    struct v8_space_statistics space;
    for (size_t i = 0;
         self.young_space_count < YOUNG_SPACES_MAX && v8.space_statistics(isolate, &space, i); i++)
        if (strcmp(space.name, "new_space") == 0 ||
            strcmp(space.name, "new_large_object_space") == 0)
            self.young_spaces[self.young_space_count++] = i;
}

static struct heap measure_heap(struct v8_isolate *isolate) {
    struct v8_heap_statistics whole;
    v8.heap_statistics(isolate, &whole);
    struct heap heap = {(int64_t)whole.used, (int64_t)whole.committed, (int64_t)whole.used};
    if (self.young_space_count == 0)
        find_young_spaces(isolate);
    for (size_t i = 0; i < self.young_space_count; i++) {
        struct v8_space_statistics space;
        if (v8.space_statistics(isolate, &space, self.young_spaces[i]))
            heap.old = gcs_excess(heap.old, (int64_t)space.used);
    }
    return heap;
}

static int64_t slop_of(struct heap heap) { return gcs_excess(heap.committed, heap.used); }

static void begin_event(struct gcs_event *event, enum gcs_event_type type) {
    gcs_event_init(event, type);
    gcs_event_set(event, GCS_THREAD, self.thread);
}

static void send_thread_phase(enum gcs_phase phase) {
    gcs_send_thread_phase(probe_stream(), self.thread, phase, gcs_now());
}

static void send_incremental_marking(struct v8_isolate *isolate) {
    int64_t total = v8.long_task_stats(isolate).incremental_microseconds * GCS_MICROSECOND;
    v8_send_incremental_marking(probe_stream(), self.thread, total - self.marking_sent);
    self.marking_sent = total;
}

static void before_collection(struct v8_isolate *isolate, int type, int flags, void *data) {
    (void)type, (void)flags, (void)data;
    self.before = measure_heap(isolate);
    // The process's clock takes in the collector's helper threads, but any other isolate too.
    self.cpu_clock = threads_running > 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_PROCESS_CPUTIME_ID;
    // On a busy machine, reading a CPU clock is apt to end the thread's turn. So that goes outside.
    self.start_cpu = gcs_clock(self.cpu_clock);
    self.start = gcs_now();
}

static struct gcs_text name_kind(int type) {
    if (type == V8_TYPE_MARK_COMPACT)
        return GCS_TEXT(V8_MARK_COMPACT);
    return type == V8_TYPE_SCAVENGE ? GCS_TEXT(V8_SCAVENGE) : GCS_TEXT(V8_MINOR_MARK_SWEEP);
}

static void after_collection(struct v8_isolate *isolate, int type, int flags, void *data) {
    (void)data;
    int64_t end = gcs_now();
    int64_t end_cpu = gcs_clock(self.cpu_clock);
    struct heap after = measure_heap(isolate);
    bool major = type == V8_TYPE_MARK_COMPACT;
    struct gcs_event event;
    begin_event(&event, GCS_EVENT_COLLECTION);
    event.name = name_kind(type);
    event.flags = GCS_PAUSED | (major ? GCS_MAJOR : 0) | (flags & V8_FLAG_FORCED ? GCS_FORCED : 0);
    gcs_event_set(&event, GCS_TIME, self.start);
    gcs_event_set(&event, GCS_ELAPSED, end - self.start);
    gcs_event_set(&event, GCS_CPU, end_cpu - self.start_cpu);
    gcs_event_set_heap(&event, &self.last_heap, self.before.used, after.used);
    gcs_event_set(&event, GCS_COMMITTED, gcs_max(self.before.committed, after.committed));
    gcs_event_set(&event, GCS_SLOP, gcs_max(slop_of(self.before), slop_of(after)));
    if (major)
        gcs_event_set(&event, GCS_LIVE, after.used);
    if (type == V8_TYPE_SCAVENGE)
        gcs_event_set(&event, GCS_PROMOTED, gcs_excess(after.old, self.before.old));
    gcs_send(probe_stream(), &event);
    if (type == V8_TYPE_SCAVENGE)
        return;
    // The others promote too, but by an amount that the sizes of the spaces do not show.
    gcs_send_accuracy(probe_stream(), GCS_BYTES_PROMOTED, GCS_LOWER_BOUND);
    send_incremental_marking(isolate);
}

static void at_end_of_isolate(void *isolate) {
    if (self.thread == MAIN_THREAD) {
        main_end = gcs_now();
        main_end_cpu = gcs_process_cpu();
    }
    struct heap heap = measure_heap(isolate);
    struct gcs_event event;
    begin_event(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, gcs_now());
    gcs_event_set(&event, GCS_ALLOCATED, gcs_excess(heap.used, self.last_heap));
    gcs_event_set(&event, GCS_HEAP_AFTER, heap.used);
    gcs_event_set(&event, GCS_COMMITTED, heap.committed);
    gcs_event_set(&event, GCS_SLOP, slop_of(heap));
    gcs_send(probe_stream(), &event);
    self.last_heap = heap.used;
    send_incremental_marking(isolate);
    send_thread_phase(GCS_PHASE_END);
    self.state = ENDED;
    threads_running--;
}

// Node tells of an isolate's end after a return, process.exit, an uncaught exception and a worker's
// termination alike. It can be asked only once it has given the isolate an environment.
static bool await_end(struct v8_isolate *isolate) {
    void *environment = v8.node_environment(v8.current_context(isolate));
    if (!environment)
        return false;
    v8.node_at_exit(environment, at_end_of_isolate, isolate);
    self.state = RUNNING;
    threads_running++;
    return true;
}

static void before_call_into_javascript(struct v8_isolate *isolate) {
    if (self.state == STARTING && await_end(isolate) && self.thread == MAIN_THREAD)
        probe_enter(GCS_PHASE_MUT);
}

// A worker may be stopped before it runs anything. By now its heap is gone, unmeasured.
static void at_end_of_thread(void *unused) {
    (void)unused;
    if (self.state != STARTING)
        return;
    send_thread_phase(GCS_PHASE_END);
    gcs_send_accuracy(probe_stream(), GCS_BYTES_ALLOCATED, GCS_LOWER_BOUND);
}

static void await_end_of_thread(void) {
    static pthread_key_t key;
    static bool has_key;
    if (self.thread == MAIN_THREAD)
        has_key = pthread_key_create(&key, at_end_of_thread) == 0;
    else if (has_key)
        pthread_setspecific(key, &self);
}

void follow_isolate(struct v8_isolate *isolate) {
    self.thread = threads_started++;
    int types = V8_TYPE_SCAVENGE | V8_TYPE_MINOR_MARK_SWEEP | V8_TYPE_MARK_COMPACT;
    v8.add_gc_prologue(isolate, before_collection, NULL, types);
    v8.add_gc_epilogue(isolate, after_collection, NULL, types);
    v8.add_call_callback(isolate, before_call_into_javascript);
    await_end_of_thread();
    send_thread_phase(GCS_PHASE_MUT);
}

void take_back_end_of_isolate(void) {
    struct v8_isolate *isolate = self.state == ENDED ? v8.current_isolate() : NULL;
    if (isolate && await_end(isolate))
        send_thread_phase(GCS_PHASE_MUT);
}

void send_exit_if_isolates_ended(void) {
    if (!probe_is_connected() || threads_running > 0 || main_end == 0)
        return;
    gcs_send_phase(probe_stream(), GCS_PHASE_EXIT, main_end, main_end_cpu);
    gcs_send_mark(probe_stream(), GCS_EVENT_FINISHED);
}
