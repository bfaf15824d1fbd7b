#include "runtimes/python/probe_collections.h"

#include <errno.h>

#include "preload/probe.h"
#include "preload/thread_clock.h"
#include "runtimes/python/probe_version.h"

enum { GENERATION_COUNT = 3 };

struct kind {
    const char *name;
    uint16_t flags;
    const char *counter; // of the objects that it collected
};

// A kind for each `generation` that the collector can give.
static const struct {
    const char *name;
    struct kind kinds[GENERATION_COUNT];
} collectors[] = {
    [PYTHON_GENERATIONAL] = {"generational",
                             {{"gen 0", 0, "objects_collected_in_gen_0"},
                              {"gen 1", 0, "objects_collected_in_gen_1"},
                              {"gen 2", GCS_MAJOR, "objects_collected_in_gen_2"}}},
    [PYTHON_INCREMENTAL] = {"incremental",
                            {{"young", 0, "objects_collected_in_young"},
                             {"increment", 0, "objects_collected_in_increments"},
                             {"full", GCS_MAJOR, "objects_collected_in_full"}}},
    // It has no generations, whatever number it gives.
    [PYTHON_FREE_THREADED] = {"free-threaded",
                              {{"full", GCS_MAJOR, NULL},
                               {"full", GCS_MAJOR, NULL},
                               {"full", GCS_MAJOR, NULL}}},
};

static const char collected_counter[] = "objects_collected";
static const char uncollectable_counter[] = "objects_uncollectable";

// Interpreters can collect at the same time, each on a thread of its own.
static _Thread_local struct {
    int64_t time, cpu;
    int64_t increments;
} start;

static const struct kind *kind_of(int64_t generation) {
    return &collectors[python_version.collector]
                .kinds[gcs_min(gcs_max(generation, 0), GENERATION_COUNT - 1)];
}

static void init_event(struct gcs_event *event, enum gcs_event_type type, const struct kind *kind) {
    gcs_event_init(event, type);
    event->name = gcs_text_of(kind->name);
    event->flags = kind->flags;
    gcs_event_set(event, GCS_THREAD, python.interpreter_id(python.current_interpreter()));
}

// A callback's dict and an entry of gc.get_stats() have the same keys for these.
static void send_objects(struct gcs_stream *stream, const struct kind *kind, python_object *dict) {
    int64_t collected = python_integer_in(dict, "collected");
    int64_t uncollectable = python_integer_in(dict, "uncollectable");
    if (collected > 0)
        gcs_send_counter(stream, collected_counter, collected, 0);
    if (collected > 0 && kind->counter)
        gcs_send_counter(stream, kind->counter, collected, 0);
    if (uncollectable > 0)
        gcs_send_counter(stream, uncollectable_counter, uncollectable, 0);
}

// A new reference to the generation's entry of gc.get_stats(), or NULL.
static python_object *stats_of(int generation) {
    python_object *stats = gc_module_stats();
    python_object *entry = stats ? python.item_at(stats, generation) : NULL;
    python.release(stats);
    python.clear_error();
    return entry;
}

static int64_t increments_so_far(void) {
    python_object *entry = stats_of(1);
    int64_t count = entry ? python_integer_in(entry, "collections") : GCS_UNKNOWN;
    python.release(entry);
    return count;
}

static void start_collection(void) {
    int error = errno;
    probe_stream(); // a forked child connects now
    if (python.is_finalizing())
        probe_enter(GCS_PHASE_EXIT);
    if (python_version.collector == PYTHON_INCREMENTAL)
        start.increments = increments_so_far();
    start.time = gcs_now();
    start.cpu = thread_cpu_at(start.time);
    errno = error;
}

// An increment that only marks is a pause, but Python does not count it as a collection.
static bool only_marked(int64_t generation) {
    return python_version.collector == PYTHON_INCREMENTAL && generation == 1 &&
           increments_so_far() == start.increments;
}

static void end_collection(python_object *info, bool forced) {
    int64_t time = gcs_now();
    int64_t elapsed = time - start.time;
    int64_t cpu = gcs_min(gcs_excess(thread_cpu_at(time), start.cpu), elapsed);
    int64_t generation = python_integer_in(info, "generation");
    const struct kind *kind = kind_of(generation);
    struct gcs_event event;
    init_event(&event, only_marked(generation) ? GCS_EVENT_PAUSE : GCS_EVENT_COLLECTION, kind);
    event.flags |= forced ? GCS_PAUSED | GCS_FORCED : GCS_PAUSED;
    gcs_event_set(&event, GCS_TIME, start.time);
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_event_set(&event, GCS_CPU, cpu);
    struct gcs_stream *stream = probe_stream();
    gcs_send(stream, &event);
    send_objects(stream, kind, info);
}

const struct gc_listener collections_listener = {start_collection, end_collection};

void collections_describe(struct gcs_stream *stream) {
    gcs_send_detail(stream, GCS_DETAIL_COLLECTOR,
                    gcs_text_of(collectors[python_version.collector].name));
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    gcs_send_counter(stream, collected_counter, 0, 0);
    for (int generation = 0; generation < GENERATION_COUNT; generation++) {
        const struct kind *kind = kind_of(generation);
        gcs_send_kind(stream, kind->name, kind->flags);
        if (kind->counter)
            gcs_send_counter(stream, kind->counter, 0, 0);
    }
}

void collections_send_earlier(struct gcs_stream *stream) {
    for (int generation = 0; generation < GENERATION_COUNT; generation++) {
        python_object *entry = stats_of(generation);
        int64_t count = entry ? python_integer_in(entry, "collections") : 0;
        if (count > 0) {
            struct gcs_event tally;
            init_event(&tally, GCS_EVENT_TALLY, kind_of(generation));
            gcs_event_set(&tally, GCS_AMOUNT, count);
            gcs_send(stream, &tally);
            send_objects(stream, kind_of(generation), entry);
        }
        python.release(entry);
    }
}
