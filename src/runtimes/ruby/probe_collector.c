// Ruby's GC event hooks are a poor source. Before 3.3 any of them slows every allocation, and
// before 4.0 they miss other Ractors and stop for good when one is freed. So the probe watches the
// collector read the CPU clock for GC.total_time, which it does around all its work: around each
// pause in 3.1 and 3.2, and around each step of marking or sweeping since.
//
// A hidden object, which every collection has to mark, keeps the count right whatever happens to
// the clock. Where the collector is found not to read it, the hooks take over.
//
// Ruby collects under one lock, which guards the variables here too.
#include "runtimes/ruby/probe_collector.h"

#include <errno.h>
#include <pthread.h>

#include "preload/probe.h"
#include "runtimes/ruby/probe_api.h"
#include "runtimes/ruby/probe_heap.h"

enum { EVENT_GC_ENTER = 0x2000000, EVENT_GC_EXIT = 0x4000000 };

// No function of Ruby's that reads the clock has a larger frame.
enum { FRAME_SIZE_MAX = 16384 };

static int (*real_clock_gettime)(clockid_t clock, struct timespec *result);
static bool clock_times_steps;
static bool timed_by_hooks;
static bool pause_is_new;
static _Atomic bool working;
static _Atomic pthread_t worker;

static void send_reading(struct gcs_event *reading, int64_t time, int64_t cpu) {
    gcs_event_set(reading, GCS_TIME, time);
    gcs_event_set(reading, GCS_CPU, cpu);
    gcs_send(probe_stream(), reading);
}

void collector_send_sample(enum ruby_moment moment) {
    struct gcs_event reading;
    heap_read(&reading, moment);
    send_reading(&reading, gcs_now(), gcs_process_cpu());
    heap_send_counters(probe_stream());
}

static void send_new_collection(void) {
    struct gcs_event reading;
    heap_read(&reading, RUBY_COLLECTION_FOUND);
    heap_describe_collection(&reading);
    gcs_event_set(&reading, GCS_UNIX_TIME, gcs_unix_now());
    send_reading(&reading, gcs_now(), GCS_UNKNOWN);
}

// Our own work is done first, and the clocks are left for the caller to read.
static void prepare_to_begin(struct gcs_event *reading, enum ruby_moment moment) {
    int error = errno;
    probe_stream(); // a forked child connects now
    heap_read(reading, moment);
    worker = pthread_self();
    working = true;
    errno = error;
}

static void end_step(int64_t cpu) {
    int64_t time = gcs_now();
    // The profiler also reads the clock before a collection has decided what kind it is.
    if (working && heap_has_new_collection())
        send_new_collection();
    working = false;
    struct gcs_event reading;
    heap_read(&reading, RUBY_STEP_ENDS);
    send_reading(&reading, time, cpu);
    if (!(reading.flags & (RUBY_MARKING | RUBY_SWEEPING)))
        heap_send_counters(probe_stream());
}

static void time_pause(uint32_t event) {
    if (event == EVENT_GC_EXIT) {
        end_step(gcs_process_cpu());
        return;
    }
    struct gcs_event reading;
    prepare_to_begin(&reading, RUBY_PAUSE_BEGINS);
    int64_t cpu = gcs_process_cpu();
    send_reading(&reading, gcs_now(), cpu);
}

static void time_by_hooks(void *unused) {
    (void)unused;
    if (timed_by_hooks)
        return;
    timed_by_hooks = true;
    ruby.add_event_hook(time_pause, EVENT_GC_ENTER | EVENT_GC_EXIT, RUBY_FALSE);
}

// By the first step of a collection, Ruby has already reset its count of malloc memory.
static void notice_pause(uint32_t event) {
    (void)event;
    heap_count_malloc();
    pause_is_new = true;
}

static void mark_sentinel(void *unused) {
    (void)unused;
    if (!heap_has_new_collection())
        return;
    int error = errno;
    send_new_collection();
    if (!working && !timed_by_hooks)
        ruby.postpone(0, time_by_hooks, NULL);
    errno = error;
}

// The program and GC::Profiler read the same clock. The program never does so inside a collection,
// and the profiler only there, where it may end a step early: the true end then corrects that.
static bool is_end_of_step(void) {
    if (!pthread_equal(worker, pthread_self()))
        return false;
    return clock_times_steps ? ruby.during_gc() : working && !ruby.during_gc();
}

// Only the start of the collector's work is stored anywhere but on the stack.
static int read_cpu_clock(struct timespec *result) {
    bool begins = (uintptr_t)result - (uintptr_t)__builtin_frame_address(0) > FRAME_SIZE_MAX;
    struct gcs_event reading;
    if (begins) {
        prepare_to_begin(&reading,
                         pause_is_new || !clock_times_steps ? RUBY_PAUSE_BEGINS : RUBY_STEP_BEGINS);
        pause_is_new = false;
    }
    int status = real_clock_gettime(CLOCK_PROCESS_CPUTIME_ID, result);
    int64_t cpu = status == 0 ? gcs_nanoseconds(*result) : GCS_UNKNOWN;
    if (begins)
        send_reading(&reading, gcs_now(), cpu);
    else if (is_end_of_step())
        end_step(cpu);
    return status;
}

static int watch_clock(clockid_t clock, struct timespec *result) {
    if (clock == CLOCK_PROCESS_CPUTIME_ID && !timed_by_hooks)
        return read_cpu_clock(result);
    return real_clock_gettime(clock, result);
}

void collector_watch(void) {
    // Without a write barrier it never grows old, so minor collections mark it too.
    static const struct ruby_data_type sentinel_type = {.name = "gcstats", .mark = mark_sentinel};
    static ruby_value sentinel;
    ruby.register_root(&sentinel);
    sentinel = ruby.wrap_data(RUBY_FALSE, &sentinel, &sentinel_type);

    clock_times_steps = ruby_is_at_least(3, 3);
    if (!ruby_is_at_least(3, 1) ||
        !hook_import(ruby_object(), "clock_gettime", (void *)watch_clock, &real_clock_gettime))
        time_by_hooks(NULL);
    else if (clock_times_steps)
        ruby.add_event_hook(notice_pause, EVENT_GC_ENTER, RUBY_FALSE);
}
