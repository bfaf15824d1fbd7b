// Idris 1 keeps a heap and its statistics in a structure for each thread, which it stores under a
// thread-specific key, and it calls clock at both ends of each collection. The probe steps in front
// of those two calls. The runtime is given no option and prints nothing for us.
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "preload/image.h"
#include "preload/probe.h"
#include "runtimes/idris/facts.h"
#include "runtimes/idris/state.h"

// A machine as it was at a call of clock.
struct moment {
    int64_t time, process_cpu;
    int64_t thread_cpu; // read only once the program has made a second machine
    struct idris_heap heap;
    struct idris_statistics statistics;
};

// What has been reported of a machine, in the runtime's own terms.
struct progress {
    int64_t allocated, copied;
    uint32_t chunks, collections;
};

static _Thread_local struct {
    const char *machine; // NULL before it starts and after it ends
    int64_t id;
    struct moment last;
    struct progress reported;
} thread;

static clock_t (*real_clock)(void);
static int (*real_setspecific)(pthread_key_t key, const void *value);
static _Atomic enum { LOOKING, WATCHING, GIVEN_UP } stage;
static pthread_key_t machine_key;
static size_t heap_offset, statistics_offset;
static _Atomic int64_t machines_ever, machines_running;

// The runtime reads the clock three times while it makes a machine.
enum { READINGS_IN_INIT = 3 };
static _Thread_local clock_t first_readings[READINGS_IN_INIT];
static _Thread_local size_t reading_count;

static struct moment moment_at(clock_t reading) {
    struct moment moment = {.time = gcs_now(),
                            .process_cpu = reading * IDRIS_TICK,
                            .thread_cpu = machines_ever > 1 ? gcs_thread_cpu() : GCS_UNKNOWN};
    memcpy(&moment.heap, thread.machine + heap_offset, sizeof moment.heap);
    memcpy(&moment.statistics, thread.machine + statistics_offset, sizeof moment.statistics);
    return moment;
}

static struct moment moment_now(void) { return moment_at(real_clock()); }

static int64_t cpu_between(const struct moment *start, const struct moment *end) {
    return start->thread_cpu >= 0 ? end->thread_cpu - start->thread_cpu
                                  : end->process_cpu - start->process_cpu;
}

static struct progress progress_of(const struct idris_statistics *statistics) {
    return (struct progress){statistics->allocated, statistics->copied, statistics->chunks,
                             statistics->collections};
}

static void init_event(struct gcs_event *event, enum gcs_event_type type) {
    gcs_event_init(event, type);
    gcs_event_set(event, GCS_THREAD, thread.id);
}

static void send_thread_phase(enum gcs_phase phase) {
    gcs_send_thread_phase(probe_stream(), thread.id, phase, gcs_now());
}

// A thread that sends a message may have to collect the receiver's heap, unseen by the receiver.
static void report_foreign_collections(int64_t count, int64_t copied) {
    struct gcs_stream *stream = probe_stream();
    struct gcs_event event;
    init_event(&event, GCS_EVENT_TALLY);
    event.name = GCS_TEXT(IDRIS_KIND);
    gcs_event_set(&event, GCS_AMOUNT, count);
    gcs_event_set(&event, GCS_COPIED, copied);
    gcs_send(stream, &event);
    gcs_send_accuracy(stream, GCS_GC_CPU, GCS_LOWER_BOUND);
    gcs_send_accuracy(stream, GCS_GC_ELAPSED, GCS_LOWER_BOUND);
    gcs_send_accuracy(stream, GCS_BYTES_COLLECTED, GCS_LOWER_BOUND);
    gcs_send_note(stream,
                  "The chunks include those copied while one thread collected for another.");
}

// Reports what happened up to a moment outside any collection, and returns the bytes allocated.
static int64_t report_mutation(const struct moment *moment) {
    struct progress now = progress_of(&moment->statistics), before = thread.reported;
    thread.reported = now;
    if (now.collections != before.collections)
        report_foreign_collections(now.collections - before.collections,
                                   now.copied - before.copied);
    struct gcs_event event;
    init_event(&event, GCS_EVENT_COUNTER);
    event.name = GCS_TEXT(GCS_COUNTER_CHUNKS);
    gcs_event_set(&event, GCS_AMOUNT, now.chunks - before.chunks); // right even if they wrapped
    gcs_send(probe_stream(), &event);
    return gcs_excess(now.allocated - before.allocated, now.copied - before.copied);
}

static int64_t capacity(const struct idris_heap *heap) {
    return (int64_t)(heap->end - heap->start);
}

static void report_collection(const struct moment *start, const struct moment *end) {
    int64_t before = idris_bytes_in_use(&start->heap), after = idris_bytes_in_use(&end->heap);
    struct gcs_event event;
    init_event(&event, GCS_EVENT_COLLECTION);
    event.name = GCS_TEXT(IDRIS_KIND);
    event.flags = GCS_PAUSED | GCS_MAJOR;
    gcs_event_set(&event, GCS_TIME, start->time);
    gcs_event_set(&event, GCS_ELAPSED, end->time - start->time);
    gcs_event_set(&event, GCS_CPU, cpu_between(start, end));
    gcs_event_set(&event, GCS_ALLOCATED, report_mutation(start));
    gcs_event_set(&event, GCS_HEAP_BEFORE, before);
    gcs_event_set(&event, GCS_HEAP_AFTER, after);
    gcs_event_set(&event, GCS_COLLECTED, gcs_excess(before, after));
    gcs_event_set(&event, GCS_COPIED, after);
    gcs_event_set(&event, GCS_LIVE, after);
    gcs_event_set(&event, GCS_COMMITTED, capacity(&start->heap) + capacity(&end->heap));
    gcs_send(probe_stream(), &event);

    gcs_send_thread_figure(probe_stream(), thread.id, GCS_BYTES_MAX_HEAP,
                           (int64_t)end->heap.next_size);

    // The runtime adds this collection to its statistics when clock returns.
    thread.reported = progress_of(&end->statistics);
    thread.reported.copied += after;
    thread.reported.collections++;
}

static void report_end_of_machine(const struct moment *moment) {
    struct gcs_event event;
    init_event(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, moment->time);
    gcs_event_set(&event, GCS_ALLOCATED, report_mutation(moment));
    gcs_event_set(&event, GCS_HEAP_AFTER, idris_bytes_in_use(&moment->heap));
    gcs_event_set(&event, GCS_COMMITTED, capacity(&moment->heap));
    gcs_send(probe_stream(), &event);
    send_thread_phase(GCS_PHASE_END);
    thread.machine = NULL;
    machines_running--;
}

// The program may call clock too. Two calls enclose a collection if the heap moved between them
// and it has not been counted yet, and enclose the machine's shutdown if it ceased to be active.
static void follow_machine(clock_t reading) {
    struct moment start = thread.last;
    struct moment end = thread.last = moment_at(reading);
    int active = 0;
    memcpy(&active, thread.machine, sizeof active);
    if (!active) {
        if (thread.id == 0)
            gcs_send_phase(probe_stream(), GCS_PHASE_EXIT, start.time, start.process_cpu);
        report_end_of_machine(&start);
    } else if (end.heap.start != start.heap.start &&
               end.statistics.collections == start.statistics.collections) {
        report_collection(&start, &end);
    }
}

static clock_t clock_and_follow(void) {
    clock_t reading = real_clock();
    int error = errno;
    if (stage == LOOKING && reading_count++ < READINGS_IN_INIT)
        first_readings[reading_count - 1] = reading;
    else if (stage == WATCHING && thread.machine)
        follow_machine(reading);
    errno = error;
    return reading;
}

static void report_end(void) {
    if (!probe_connect_at_end())
        return;
    if (thread.machine) {
        struct moment now = moment_now();
        report_end_of_machine(&now);
    }
    if (machines_running > 0)
        gcs_send_accuracy(probe_stream(), GCS_BYTES_ALLOCATED, GCS_LOWER_BOUND);
    gcs_send_mark(probe_stream(), GCS_EVENT_FINISHED);
}

static void forget_parent(void) {
    machines_running = thread.machine != NULL;
    if (!thread.machine)
        return;
    thread.last = moment_now();
    thread.reported = progress_of(&thread.last.statistics);
}

static void describe(struct gcs_stream *stream) {
    gcs_send_kind(stream, IDRIS_KIND, GCS_MAJOR);
    gcs_send_figure(stream, GCS_BYTES_COPIED, 0, 0);
}

static const struct probe idris_probe = {
    .runtime = "idris", .describe = describe, .forked = forget_parent};

static bool is_new_heap(const struct idris_heap *heap) {
    return heap->start != 0 && heap->next - heap->start < sizeof(void *) &&
           heap->end - heap->start == heap->next_size && heap->growth == heap->next_size &&
           heap->previous_start == 0;
}

static bool are_new_statistics(const struct idris_statistics *statistics) {
    return statistics->start_time == first_readings[0] &&
           statistics->init_time == first_readings[2] - first_readings[1] &&
           (statistics->allocated | statistics->copied | statistics->gc_time |
            statistics->exit_time) == 0 &&
           statistics->collections == 0;
}

static bool find_parts(const char *machine) {
    size_t size = malloc_usable_size((void *)machine);
    for (size_t at = sizeof(void *); at + sizeof(struct idris_statistics) <= size;
         at += sizeof(void *)) {
        if (!heap_offset && is_new_heap((const void *)(machine + at)))
            heap_offset = at;
        if (!statistics_offset && are_new_statistics((const void *)(machine + at)))
            statistics_offset = at;
    }
    return heap_offset && statistics_offset;
}

// Few other programs read the clock just so often first, which spares them the search for the mark.
static bool start_watching(const char *machine) {
    struct dl_phdr_info image = image_of_executable();
    if (reading_count != READINGS_IN_INIT || !image_text(&image, IDRIS_MARK))
        return false;
    if (!find_parts(machine)) {
        probe_give_up(&idris_probe, "its runtime is laid out in a way that is not known");
        return false;
    }
    if (!probe_connect(&idris_probe, -1))
        return false;
    atexit(report_end);
    probe_enter(GCS_PHASE_MUT);
    return true;
}

static int setspecific_and_follow(pthread_key_t key, const void *value) {
    int error = errno;
    if (stage == LOOKING) {
        machine_key = key;
        stage = value && start_watching(value) ? WATCHING : GIVEN_UP;
    }
    if (stage == WATCHING && key == machine_key && value && !thread.machine) {
        thread.machine = value;
        thread.id = machines_ever++;
        thread.last = moment_now();
        thread.reported = (struct progress){0};
        machines_running++;
        send_thread_phase(GCS_PHASE_MUT);
    }
    errno = error;
    return real_setspecific(key, value);
}

void probe_start(void) {
    hook_import(IN_EXECUTABLE, "clock", (void *)clock_and_follow, &real_clock);
    hook_import(IN_EXECUTABLE, "pthread_setspecific", (void *)setspecific_and_follow,
                &real_setspecific);
}
