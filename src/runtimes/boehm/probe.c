// libgc tells one callback of each step of a collection. The probe takes that place, and keeps the
// program's own callback behind it.
//
// The callback runs under the collector's lock, and between two of the steps every other thread is
// stopped wherever it was. Events are sent only outside those.
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "preload/image.h"
#include "preload/probe.h"
#include "runtimes/boehm/words.h"

// GC_EventType
enum step {
    FULL_START,
    MARK_START,
    MARK_END,
    RECLAIM_START,
    RECLAIM_END,
    FULL_END,
    STOPPING_WORLD,
    WORLD_STOPPED,
    STARTING_WORLD,
    WORLD_STARTED,
};

// GC_prof_stats_s. A field that an older libgc lacks is -1.
struct statistics {
    intptr_t heap, free, unmapped, allocated_since, allocated_before, uncollectable, collections;
    intptr_t markers, reclaimed_since, reclaimed_before, freed_since, obtained;
};

typedef void step_callback(enum step step);

static struct {
    void (*set_callback)(step_callback *callback);
    step_callback *(*get_callback)(void);
    size_t (*get_statistics)(struct statistics *statistics, size_t size);
    unsigned (*get_version)(void);
    void (*collect)(void);
    void (*collect_and_unmap)(void);
    int (*try_to_collect)(int (*should_stop)(void));
} libgc;

static step_callback *_Atomic own_callback;
static bool sees_requests;
// No other model is free of allocation on a thread's first use.
static _Thread_local __attribute__((tls_model("initial-exec"))) bool is_requested;

// The collection in progress.
static struct {
    bool is_paused, is_full, is_forced, has_marked;
    int64_t start, start_cpu;
    struct statistics before;
} current;

// The collector's totals, as far as they have been sent. A thread may exit while another collects.
static struct { _Atomic int64_t collections, allocated, collected; } sent;

static struct statistics read_statistics(void) {
    struct statistics statistics;
    libgc.get_statistics(&statistics, sizeof statistics);
    return statistics;
}

static int64_t allocated_in(const struct statistics *statistics) {
    return statistics->allocated_before + statistics->allocated_since;
}

// The count is approximate, and can run ahead of what was allocated.
static int64_t collected_in(const struct statistics *statistics) {
    return gcs_min(statistics->reclaimed_before + statistics->reclaimed_since,
                   allocated_in(statistics));
}

// Whole blocks: which objects in them are dead is found out only as they are needed again.
static int64_t in_use_in(const struct statistics *statistics) {
    return statistics->heap - statistics->free;
}

// Returns by how much `*total` rose.
static int64_t raise_to(_Atomic int64_t *total, int64_t value) {
    int64_t before = *total;
    while (before < value && !atomic_compare_exchange_weak(total, &before, value)) {
    }
    return gcs_excess(value, before);
}

static void describe(struct gcs_stream *stream) {
    unsigned version = libgc.get_version ? libgc.get_version() : 0;
    char text[32];
    snprintf(text, sizeof text, "%u.%u.%u", version >> 16, version >> 8 & 0xff, version & 0xff);
    if (version)
        gcs_send_detail(stream, GCS_DETAIL_VERSION, gcs_text_of(text));
    if (sees_requests)
        gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    gcs_send_accuracy(stream, GCS_BYTES_COLLECTED, GCS_ESTIMATE);
    // Most sweeping, and incremental marking, is done during allocation, with no callback.
    gcs_send_accuracy(stream, GCS_GC_CPU, GCS_LOWER_BOUND);
    gcs_send_accuracy(stream, GCS_GC_ELAPSED, GCS_LOWER_BOUND);
}

static void count_from_now(void) {
    struct statistics now = read_statistics();
    sent.collections = now.collections;
    sent.allocated = allocated_in(&now);
    sent.collected = collected_in(&now);
    current.is_paused = false;
}

static bool has_unsent_allocation(void) {
    struct statistics now = read_statistics();
    return allocated_in(&now) != sent.allocated;
}

static const struct probe boehm_probe = {.runtime = "boehm",
                                         .describe = describe,
                                         .forked = count_from_now,
                                         .child_has_run = has_unsent_allocation};

// Many programs load libgc and never use it, so none is reported until it does.
static struct gcs_stream *connected_stream(void) {
    static atomic_flag has_connected = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_connected))
        probe_connect(&boehm_probe, -1);
    return probe_stream();
}

static void send_with_sizes(struct gcs_event *event, const struct statistics *now) {
    int64_t held = now->obtained >= 0 ? now->obtained : now->heap;
    gcs_event_set(event, GCS_ALLOCATED, raise_to(&sent.allocated, allocated_in(now)));
    gcs_event_set(event, GCS_COLLECTED, raise_to(&sent.collected, collected_in(now)));
    gcs_event_set(event, GCS_HEAP_AFTER, in_use_in(now));
    gcs_event_set(event, GCS_COMMITTED, held - now->unmapped);
    gcs_send(connected_stream(), event);
}

// The heap grows between collections, and shrinks at their ends.
static void send_heap_size(const struct statistics *statistics) {
    struct gcs_stream *stream = connected_stream();
    gcs_send_figure(stream, GCS_BYTES_MAX_HEAP, statistics->heap - statistics->unmapped, 0);
    gcs_send_figure(stream, GCS_BYTES_PEAK_MEMORY, statistics->obtained - statistics->unmapped, 0);
}

// Those before the probe was loaded, or after a library that we had not seen took the callback.
static void send_unseen(int64_t collections) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_TALLY);
    gcs_event_set(&event, GCS_AMOUNT, raise_to(&sent.collections, collections));
    if (event.values[GCS_AMOUNT] > 0)
        gcs_send(connected_stream(), &event);
}

static void begin_pause(void) {
    struct statistics now = read_statistics();
    // One that is called off early is not told of. The program has allocated since.
    if (current.is_paused && allocated_in(&now) == allocated_in(&current.before))
        return;
    current.is_full &= !current.is_paused;
    current.is_paused = true;
    current.has_marked = false;
    current.before = now;
    current.start_cpu = gcs_process_cpu();
    current.start = gcs_now();
}

static void end_pause(struct gcs_event *event, enum gcs_event_type type) {
    gcs_event_init(event, type);
    gcs_event_set(event, GCS_TIME, current.start);
    // The kernel may end the time slice at a reading of the CPU clock, and that wait is pause too.
    gcs_event_set(event, GCS_CPU, gcs_process_cpu() - current.start_cpu);
    gcs_event_set(event, GCS_ELAPSED, gcs_now() - current.start);
    event->name = current.is_full ? GCS_TEXT(BOEHM_FULL) : GCS_TEXT(BOEHM_INCREMENTAL);
    event->flags = current.is_full ? GCS_MAJOR : 0;
    current.is_paused = false;
}

static void send_abandoned_marking(void) {
    struct gcs_event event;
    end_pause(&event, GCS_EVENT_PAUSE);
    gcs_send(connected_stream(), &event);
    current.is_full = false;
}

static void send_collection(void) {
    struct gcs_event event;
    end_pause(&event, GCS_EVENT_COLLECTION);
    struct statistics now = read_statistics();
    send_unseen(now.collections - 1);
    if (raise_to(&sent.collections, now.collections) == 0)
        return;
    event.flags |= GCS_PAUSED | (current.is_full && current.is_forced ? GCS_FORCED : 0);
    current.is_forced = false;
    gcs_event_set(&event, GCS_SERIAL, now.collections);
    gcs_event_set(&event, GCS_HEAP_BEFORE, in_use_in(&current.before));
    send_with_sizes(&event, &now);
    send_heap_size(&current.before);
}

// Only a full collection has a start and an end, and only a libgc with threads stops the world.
static void follow_step(enum step step) {
    if (step == FULL_START) {
        connected_stream(); // the first time is slow, so it comes before any clock starts
        current.is_paused = false;
        current.is_full = true;
        current.is_forced = is_requested && sees_requests;
        is_requested = false;
    }
    if (step == FULL_START || step == STOPPING_WORLD || step == MARK_START)
        begin_pause();
    else if (step == MARK_END)
        current.has_marked = true;
    else if (step == WORLD_STARTED && current.is_paused && !current.has_marked)
        send_abandoned_marking();
    else if (step == RECLAIM_END && current.is_paused)
        send_collection();
    else if (step == FULL_END)
        current.is_full = false;
}

static void on_step(enum step step) {
    int error = errno;
    follow_step(step);
    errno = error;
    step_callback *own = own_callback;
    if (own)
        own(step);
}

// The real setter waits for a collection in progress, after which the old callback is not called.
static void set_own_callback(step_callback *callback) {
    own_callback = callback == on_step ? own_callback : callback;
    libgc.set_callback(on_step);
}

static step_callback *get_own_callback(void) {
    step_callback *callback = libgc.get_callback();
    return callback == on_step ? own_callback : callback;
}

static void request_collection(void) {
    is_requested = true;
    libgc.collect();
    is_requested = false;
}

static void request_collection_and_unmapping(void) {
    is_requested = true;
    libgc.collect_and_unmap();
    is_requested = false;
}

static int request_attempt(int (*should_stop)(void)) {
    is_requested = true;
    int collected = libgc.try_to_collect(should_stop);
    is_requested = false;
    return collected;
}

static void send_totals(void) {
    if (!has_unsent_allocation() && !probe_is_connected())
        return;
    struct statistics now = read_statistics();
    send_unseen(now.collections);
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, gcs_now());
    send_with_sizes(&event, &now);
    send_heap_size(&now);
    gcs_send_mark(connected_stream(), GCS_EVENT_FINISHED);
}

// NULL if all that is needed is there.
static const char *find_libgc(void) {
    const struct wanted_symbol required[] = {
        {"GC_get_version", &libgc.get_version},
        {"GC_set_on_collection_event", &libgc.set_callback},
        {"GC_get_on_collection_event", &libgc.get_callback},
        {"GC_get_prof_stats", &libgc.get_statistics},
    };
    if (!find_symbols(required, GCS_COUNT_OF(required)))
        return libgc.get_version ? "its libgc is older than 7.6, or was built without statistics"
                                 : "its libgc is linked in statically, so no probe can reach it";
    // Where there is a lock, the callback holds it already.
    size_t (*without_lock)(struct statistics *, size_t) = NULL;
    if (find_symbols(&(struct wanted_symbol){"GC_get_prof_stats_unsafe", &without_lock}, 1))
        libgc.get_statistics = without_lock;
    return NULL;
}

void probe_start(void) {
    const char *obstacle = find_libgc();
    if (obstacle) {
        struct dl_phdr_info executable = image_of_executable();
        if (libgc.get_version || image_text(&executable, BOEHM_MARK))
            probe_give_up(&boehm_probe, obstacle);
        return;
    }
    own_callback = libgc.get_callback();
    libgc.set_callback(on_step);
    hook_import(IN_EVERY_OBJECT, "GC_set_on_collection_event", (void *)set_own_callback,
                &libgc.set_callback);
    hook_import(IN_EVERY_OBJECT, "GC_get_on_collection_event", (void *)get_own_callback,
                &libgc.get_callback);
    hook_import(IN_EVERY_OBJECT, "GC_gcollect", (void *)request_collection, &libgc.collect);
    hook_import(IN_EVERY_OBJECT, "GC_gcollect_and_unmap", (void *)request_collection_and_unmapping,
                &libgc.collect_and_unmap);
    hook_import(IN_EVERY_OBJECT, "GC_try_to_collect", (void *)request_attempt,
                &libgc.try_to_collect);
    // Calls within one object go through no import.
    sees_requests = object_holding((void *)libgc.get_version)[0] != '\0';
    // With no first collection to mark its start, it would go unreported if it were killed.
    if (getenv("GC_DONT_GC"))
        connected_stream();
    atexit(send_totals);
    probe_on_exit_at_once(IN_EVERY_OBJECT, send_totals);
}
