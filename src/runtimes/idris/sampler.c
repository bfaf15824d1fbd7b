#include "runtimes/idris/sampler.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtimes/idris/facts.h"
#include "runtimes/idris/state.h"
#include "runtimes/sampling.h"
#include "system/memory.h"
#include "system/proc.h"

// The main thread's VM is the first thing that the program allocates.
enum { SEARCHED_BYTES = 1 << 15 };

// The VM from its heap on. The fields between the two parts confirm the layout.
struct machine {
    struct idris_heap heap;
    pthread_mutex_t locks[3];
    pthread_cond_t has_message;
    uintptr_t inbox, inbox_end;
    int next_channel;
    uintptr_t inbox_next;
    int children, most_threads;
    uintptr_t creator;
    struct idris_statistics statistics;
};

struct sampler {
    struct observer observer;
    struct gcs_stream *stream;
    int64_t started;
    struct remote_structure machine;
    struct idris_statistics latest;
    int64_t allocated; // by the program itself
};

static bool is_main_machine(const void *copy) {
    const struct machine *machine = copy;
    const struct idris_heap *heap = &machine->heap;
    return heap->start > 0 && heap->start <= heap->next && heap->next <= heap->end &&
           heap->growth > 0 && heap->next_size % heap->growth == 0 && machine->inbox > 0 &&
           machine->inbox <= machine->inbox_next && machine->inbox_next < machine->inbox_end &&
           machine->most_threads == 1 && machine->creator == 0;
}

// 0 if it cannot be read.
static uintptr_t start_of_c_heap(pid_t pid) {
    struct proc_status status;
    return proc_status(pid, &status) ? status.heap_start : 0;
}

// A collection may be under way, whose copies count as allocated and not yet as copied. They are
// all in the present heap.
static int64_t surely_allocated(const struct machine *machine) {
    int64_t doubtful = machine->heap.previous_start ? idris_bytes_in_use(&machine->heap) : 0;
    return gcs_excess(machine->statistics.allocated,
                      gcs_add(gcs_max(machine->statistics.copied, 0), gcs_max(doubtful, 0)));
}

static int64_t take_sample(struct observer *observer) {
    struct sampler *sampler = (struct sampler *)observer;
    pid_t pid = observer->pid;
    if (!sampler->machine.address)
        remote_search(&sampler->machine, pid, start_of_c_heap(pid), SEARCHED_BYTES);
    struct machine machine;
    if (remote_read(&sampler->machine, pid, &machine) &&
        machine.statistics.allocated >= sampler->latest.allocated) {
        sampler->latest = machine.statistics;
        sampler->allocated = gcs_max(sampler->allocated, surely_allocated(&machine));
    }
    return sampling_interval(FINE_SAMPLING, sampler->started);
}

static void send_figures(const struct sampler *sampler) {
    static const enum gcs_field sampled[] = {GCS_BYTES_ALLOCATED, GCS_BYTES_COPIED,
                                             GCS_BYTES_MAX_HEAP, GCS_COLLECTIONS_COUNT, GCS_GC_CPU};
    static const enum gcs_field unseen[] = {GCS_PAUSES_COUNT, GCS_PAUSES_TOTAL, GCS_GC_ELAPSED};
    const struct idris_statistics *latest = &sampler->latest;
    struct gcs_stream *stream = sampler->stream;
    gcs_send_unobserved(stream, "");
    gcs_send_figure(stream, GCS_BYTES_ALLOCATED, sampler->allocated, GCS_TOTAL);
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_TALLY);
    event.name = GCS_TEXT(IDRIS_KIND);
    event.flags = GCS_MAJOR;
    gcs_event_set(&event, GCS_AMOUNT, latest->collections);
    gcs_event_set(&event, GCS_CPU,
                  gcs_min(gcs_max(latest->gc_time, 0), INT64_MAX / IDRIS_TICK) * IDRIS_TICK);
    gcs_event_set(&event, GCS_COPIED, latest->copied);
    gcs_send(stream, &event);
    gcs_send_figure(stream, GCS_GC_CPU, gcs_event_get(&event, GCS_CPU), GCS_TOTAL);
    if (latest->max_heap > 0) // only a collection measures it
        gcs_send_figure(stream, GCS_BYTES_MAX_HEAP, latest->max_heap, 0);
    gcs_send_accuracies(stream, sampled, GCS_COUNT_OF(sampled), GCS_LOWER_BOUND);
    gcs_send_accuracies(stream, unseen, GCS_COUNT_OF(unseen), GCS_ABSENT);
    gcs_send_note(stream, "It is statically linked, so only its main thread's counters were read.");
}

static void finish(struct observer *observer, bool ended) {
    (void)ended;
    struct sampler *sampler = (struct sampler *)observer;
    if (sampler->machine.address)
        send_figures(sampler);
    free(sampler);
}

struct observer *idris_follow(const struct target *target) {
    struct sampler *sampler = allocate(1, sizeof *sampler);
    sampler->observer = (struct observer){.poll = take_sample, .finish = finish};
    sampler->stream = target->stream;
    sampler->started = gcs_now();
    sampler->machine = (struct remote_structure){sizeof(struct machine), is_main_machine, 0};
    gcs_send_unobserved(target->stream, "it is statically linked, and its counters were not found; "
                                        "run it with +RTS -s and give its stdout to gcstats read");
    return &sampler->observer;
}

struct observer *idris_prepare(const struct target *target, struct launch_plan *plan) {
    (void)plan;
    return idris_follow(target);
}
