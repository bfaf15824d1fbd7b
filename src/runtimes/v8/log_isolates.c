#include "runtimes/v8/log_isolates.h"

#include <search.h>
#include <stdlib.h>

#include "core/clock.h"
#include "runtimes/v8/names.h"
#include "system/memory.h"

enum { ISOLATES_MAX = 100000 };
enum { CONTAINER_PID_MAX = 1000, MAIN_ARENA_REACH = 64 << 20 };

// An isolate's first collection comes sooner, and with less, than this. Otherwise the log was cut.
#define FIRST_COLLECTION_TIME_MAX (5 * GCS_SECOND)
#define FIRST_COLLECTION_HEAP_MAX (INT64_C(16) << 20)

struct log_process {
    int64_t pid;
    struct gcs_stream *stream;
    int64_t now; // the end of its latest collection
    int64_t worker_count;
    bool has_main_thread;
    uint64_t main_address;
};

struct log_isolate {
    int64_t pid;
    uint64_t address;
    struct log_process *process;
    int64_t thread;
    int64_t clock_offset;
    int64_t last_logged_end, last_end, last_heap;
};

static int compare_pids(const void *a, const void *b) {
    const struct log_process *first = a, *second = b;
    return (first->pid > second->pid) - (first->pid < second->pid);
}

static int compare_isolates(const void *a, const void *b) {
    const struct log_isolate *first = a, *second = b;
    if (first->pid != second->pid)
        return first->pid < second->pid ? -1 : 1;
    return (first->address > second->address) - (first->address < second->address);
}

// In a container a restarted process has the same pid, so a new address alone does not make a
// worker. But glibc gives most threads memory from the top of the address space, and the rest from
// just above the main thread's. `process` is the latest with that pid, or NULL.
static bool is_worker(const struct logged_collection *collection,
                      const struct log_process *process) {
    uint64_t address = collection->isolate_address;
    if (collection->isolate_number >= 0)
        return collection->isolate_number > 0;
    if (address >> 44 == 0x7 || address >> 44 == 0xf)
        return true;
    return process && process->has_main_thread && address != process->main_address &&
           (process->pid > CONTAINER_PID_MAX || address - process->main_address < MAIN_ARENA_REACH);
}

static bool is_first_of_isolate(const struct logged_collection *collection) {
    return collection->end <= FIRST_COLLECTION_TIME_MAX &&
           collection->before <= FIRST_COLLECTION_HEAP_MAX;
}

static void describe(struct gcs_stream *stream, const struct logged_collection *first) {
    static const enum gcs_field rounded[] = {GCS_BYTES_ALLOCATED, GCS_BYTES_COLLECTED,
                                             GCS_BYTES_MAX_HEAP,  GCS_BYTES_MAX_LIVE,
                                             GCS_BYTES_MAX_SLOP,  GCS_BYTES_PEAK_MEMORY};
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, GCS_TEXT(V8_RUNTIME));
    gcs_send_amount(stream, GCS_EVENT_PID, first->pid);
    v8_send_kinds(stream);
    if (is_first_of_isolate(first))
        gcs_send_phase(stream, GCS_PHASE_MUT, 0, GCS_UNKNOWN);
    if (first->cause.length > 0)
        gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    if (first->is_rounded)
        gcs_send_accuracies(stream, rounded, GCS_COUNT_OF(rounded), GCS_COARSE);
}

static struct log_process *process_for_new_isolate(struct log_isolates *isolates,
                                                   const struct logged_collection *first) {
    struct log_process **latest =
        tfind(&(struct log_process){.pid = first->pid}, &isolates->latest_by_pid, compare_pids);
    if (latest && (!(*latest)->has_main_thread || is_worker(first, *latest))) {
        // The isolates' clocks can only be matched by the order of their lines.
        gcs_send_accuracy((*latest)->stream, GCS_GC_ELAPSED, GCS_ESTIMATE);
        gcs_send_accuracy((*latest)->stream, GCS_TOTAL_ELAPSED, GCS_ESTIMATE);
        return *latest;
    }
    struct log_process *process = allocate(1, sizeof *process);
    process->pid = first->pid;
    process->stream = isolates->input->sink->open(isolates->input->sink);
    describe(process->stream, first);
    isolates->processes = make_room(isolates->processes, &isolates->process_capacity,
                                    isolates->process_count, sizeof(struct log_process *));
    isolates->processes[isolates->process_count++] = process;
    latest = must_have(tsearch(process, &isolates->latest_by_pid, compare_pids));
    return *latest = process;
}

static void begin_isolate(struct log_isolates *isolates, struct log_isolate *isolate,
                          const struct logged_collection *first) {
    struct log_process *process = isolate->process = process_for_new_isolate(isolates, first);
    isolate->thread = is_worker(first, process) ? ++process->worker_count : 0;
    if (isolate->thread == 0) {
        process->has_main_thread = true;
        process->main_address = isolate->address;
    }
    isolate->clock_offset = isolate->last_end = 0;
    isolate->last_heap = is_first_of_isolate(first) ? 0 : GCS_UNKNOWN;
}

// One that has not been seen has no process yet.
static struct log_isolate *find_isolate(struct log_isolates *isolates,
                                        const struct logged_collection *collection) {
    struct log_isolate key = {.pid = collection->pid, .address = collection->isolate_address};
    if (isolates->last_seen && compare_isolates(&key, isolates->last_seen) == 0)
        return isolates->last_seen;
    struct log_isolate **node = must_have(tsearch(&key, &isolates->by_address, compare_isolates));
    if (*node == &key) {
        *node = memcpy(allocate(1, sizeof key), &key, sizeof key);
        isolates->isolate_count++;
    }
    return isolates->last_seen = *node;
}

// Lines are in time order, and an isolate's pauses do not overlap, whatever the rounding says.
static int64_t place_pause(struct log_isolate *isolate,
                           const struct logged_collection *collection) {
    struct log_process *process = isolate->process;
    isolate->clock_offset = gcs_max(isolate->clock_offset, process->now - collection->end);
    process->now = gcs_add(collection->end, isolate->clock_offset);
    int64_t start = gcs_max(process->now - collection->pause, isolate->last_end);
    isolate->last_end = gcs_add(start, collection->pause);
    isolate->last_logged_end = collection->end;
    return start;
}

static bool is_forced(struct gcs_text cause) {
    return gcs_text_equal(cause, GCS_TEXT("testing")) ||
           gcs_text_equal(cause, GCS_TEXT("Isolate::RequestGarbageCollection"));
}

static int64_t slop_of(int64_t committed, int64_t used) {
    return committed < 0 || used < 0 ? GCS_UNKNOWN : gcs_excess(committed, used);
}

static void send_collection(struct log_isolate *isolate, const struct logged_collection *line) {
    struct gcs_stream *stream = isolate->process->stream;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = line->kind;
    event.cause = line->cause;
    event.flags =
        GCS_PAUSED | (line->is_major ? GCS_MAJOR : 0) | (is_forced(line->cause) ? GCS_FORCED : 0);
    gcs_event_set(&event, GCS_THREAD, isolate->thread);
    gcs_event_set(&event, GCS_TIME, place_pause(isolate, line));
    gcs_event_set(&event, GCS_ELAPSED, line->pause);
    gcs_event_set_heap(&event, &isolate->last_heap, line->before, line->after);
    gcs_event_set(&event, GCS_PROMOTED, line->promoted);
    gcs_event_set(&event, GCS_LIVE, line->is_major ? line->after : GCS_UNKNOWN);
    gcs_event_set(&event, GCS_COMMITTED, gcs_max(line->committed_before, line->committed_after));
    gcs_event_set(&event, GCS_SLOP,
                  gcs_max(slop_of(line->committed_before, line->before),
                          slop_of(line->committed_after, line->after)));
    gcs_send(stream, &event);
    v8_send_incremental_marking(stream, isolate->thread, line->incremental_marking);
}

void log_isolates_add(struct log_isolates *isolates, const struct logged_collection *collection) {
    if (isolates->isolate_count > ISOLATES_MAX) {
        fail(isolates->input->problem, "it has more than %d V8 isolates", ISOLATES_MAX);
        return;
    }
    struct log_isolate *isolate = find_isolate(isolates, collection);
    if (isolate->process && collection->may_be_repeat &&
        collection->end <= isolate->last_logged_end)
        return;
    // A worker often has the address of one that has ended.
    if (!isolate->process || collection->end < isolate->last_logged_end)
        begin_isolate(isolates, isolate, collection);
    send_collection(isolate, collection);
}

static void keep(void *process) { (void)process; }

void log_isolates_finish(struct log_isolates *isolates) {
    tdestroy(isolates->by_address, free);
    tdestroy(isolates->latest_by_pid, keep);
    for (size_t i = 0; i < isolates->process_count; i++) {
        gcs_send_mark(isolates->processes[i]->stream, GCS_EVENT_CLOSE);
        free(isolates->processes[i]);
    }
    free(isolates->processes);
}
