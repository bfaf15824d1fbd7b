// The rings hold only wall time. A thread's CPU clock is too dear to read for every item, but time
// off the CPU shows as a long gap between two items. So it is read only after such a gap, and the
// launcher takes what is missing out of the pause in which the gap lies.
#include <errno.h>
#include <stdatomic.h>

#include "preload/thread_clock.h"
#include "runtimes/ocaml/probe.h"

#define LONG_GAP (100 * GCS_MICROSECOND)
#define SHORTEST_STALL (10 * GCS_MICROSECOND)

// About 300 KiB of a ring.
enum { READINGS_PER_BATCH = 16384 };
// More than a fork writes, and fewer than a collection does.
enum { READINGS_PAST_FORK = 12 };

static int (*real_clock_gettime)(clockid_t clock, struct timespec *time);

// The model matters: any other would allocate on first use, which may be in a signal handler.
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    int64_t time, cpu; // when its CPU clock was last read
    unsigned readings, readings_batched;
    bool starts_file;
} thread;

static int64_t first_item_time, first_item_cpu;

void expect_first_item(void) {
    thread.starts_file = true;
    thread.time = 0;
    thread.readings = thread.readings_batched = 0;
}

void send_start(void) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_RAW);
    event.subject = OCAML_STARTED;
    gcs_event_set(&event, GCS_TIME, first_item_time);
    gcs_event_set(&event, GCS_AMOUNT, knows_domains());
    gcs_send(probe_stream(), &event);
    gcs_send_phase(probe_stream(), GCS_PHASE_MUT, first_item_time, first_item_cpu);
}

static void note_first_item(int64_t now) {
    thread.starts_file = false;
    first_item_time = now;
    first_item_cpu = gcs_process_cpu();
    if (probe_is_connected())
        send_start();
}

static void look_for_stall(int64_t now, int64_t domain) {
    int64_t cpu = thread_cpu_at(now);
    int64_t stall = thread.time > 0 ? (now - thread.time) - (cpu - thread.cpu) : 0;
    thread.time = now;
    thread.cpu = cpu;
    if (stall < SHORTEST_STALL || domain < 0 || !probe_is_connected())
        return;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_RAW);
    event.subject = OCAML_STALLED;
    gcs_event_set(&event, GCS_THREAD, domain);
    gcs_event_set(&event, GCS_TIME, now);
    gcs_event_set(&event, GCS_ELAPSED, stall);
    gcs_send(probe_stream(), &event);
}

// Any number of threads may be filling one ring, so they count together.
static bool completes_batch(void) {
    static _Atomic unsigned total;
    unsigned fresh = thread.readings - thread.readings_batched;
    thread.readings_batched = thread.readings;
    return atomic_fetch_add(&total, fresh) % READINGS_PER_BATCH + fresh >= READINGS_PER_BATCH;
}

static __attribute__((noinline)) void do_chores(int64_t now, int64_t domain) {
    int error = errno;
    if (thread.starts_file)
        note_first_item(now);
    look_for_stall(now, domain);
    if (completes_batch()) {
        release_ring_pages();
        probe_call_observer();
    }
    errno = error;
}

static int read_clock(clockid_t clock, struct timespec *time) {
    int result = real_clock_gettime(clock, time);
    if (clock != CLOCK_MONOTONIC || result != 0)
        return result;
    int64_t now = gcs_nanoseconds(*time);
    int64_t domain = follow_domain();
    if (++thread.readings == READINGS_PAST_FORK)
        share_waiting_rings();
    if (now - thread.time >= LONG_GAP)
        do_chores(now, domain);
    return 0;
}

bool watch_clock(const char *object) {
    return hook_import(object, "clock_gettime", (void *)read_clock, &real_clock_gettime);
}
