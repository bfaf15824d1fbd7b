#include "runtimes/dotnet/probe_collections.h"

#include <pthread.h>
#include <stdatomic.h>

#include "preload/probe.h"
#include "runtimes/dotnet/pause.h"
#include "runtimes/dotnet/probe_natives.h"

static bool begun;

static struct {
    bool open, to_collect, started, finished;
    bool is_full, induced;
    int64_t start, start_cpu, start_thread_cpu;
    int64_t end, end_cpu, allocated_at_end;
} suspension;

static struct {
    bool running;
    int64_t start;
    // A background thread is known by the pause that it makes. This is its CPU time outside pauses.
    pthread_t thread;
    int64_t cpu_sent, cpu_in_pauses;
    // The runtime records the heap's sizes only after it has told of the end.
    atomic_bool sizes_are_due;
    int64_t end, allocated_at_end;
} background;

static _Atomic int64_t allocated_sent, collected_sent;
static bool collected_is_estimate;

// Raises a total that has been sent, and returns the difference to send.
static int64_t advance(_Atomic int64_t *sent, int64_t total) {
    int64_t before = *sent;
    while (total > before && !atomic_compare_exchange_weak(sent, &before, total))
        continue;
    return gcs_excess(total, before);
}

static struct memory_info ask_about(enum memory_info_kind kind) {
    struct memory_info info = {0};
    natives.memory_info(&info, (int32_t)kind);
    return info;
}

// The sizes are sure to add up only while no background collection has disturbed them.
static bool has_known_layout(const struct memory_info *info) {
    int64_t heap = 0;
    for (size_t i = 0; i < GENERATION_COUNT; i++)
        heap += info->generations[i].after.size;
    return info->serial > 0 && info->generation >= DOTNET_GEN_0 &&
           info->generation <= DOTNET_GEN_2 && (heap == info->heap || info->serial > 1);
}

static int64_t used_in(struct generation_size generation) {
    return gcs_excess(generation.size, generation.gaps);
}

static int64_t used_before(const struct memory_info *info) {
    int64_t used = 0;
    for (size_t i = 0; i < GENERATION_COUNT; i++)
        used += used_in(info->generations[i].before);
    return used;
}

static int64_t used_after(const struct memory_info *info) {
    int64_t used = 0;
    for (size_t i = 0; i < GENERATION_COUNT; i++)
        used += used_in(info->generations[i].after);
    return used;
}

// When older generations are collected too, those survivors move on and make room for these.
static int64_t survivors_of_gen_0(const struct memory_info *info) {
    return gcs_min(used_in(info->generations[0].before), info->generation == DOTNET_GEN_0
                                                             ? info->survivors
                                                             : used_in(info->generations[1].after));
}

// What is no longer in use has been collected. After a background collection the two totals are
// of slightly different moments, which the next blocking one puts right.
static void set_sizes_after(struct gcs_event *event, const struct memory_info *info,
                            int64_t allocated) {
    int64_t used = used_after(info);
    gcs_event_set(event, GCS_ALLOCATED, advance(&allocated_sent, allocated));
    gcs_event_set(event, GCS_COLLECTED, advance(&collected_sent, allocated - used));
    gcs_event_set(event, GCS_HEAP_AFTER, used);
    gcs_event_set(event, GCS_LIVE, info->generation == DOTNET_GEN_2 ? used : GCS_UNKNOWN);
    gcs_event_set(event, GCS_COMMITTED, info->committed);
    if (collected_is_estimate != info->concurrent)
        gcs_send_accuracy(probe_stream(), GCS_BYTES_COLLECTED,
                          info->concurrent ? GCS_ESTIMATE : GCS_EXACT);
    collected_is_estimate = info->concurrent;
}

static void send_sizes_after_background(void) {
    if (!atomic_exchange(&background.sizes_are_due, false))
        return;
    struct memory_info info = ask_about(LAST_IN_BACKGROUND);
    if (info.serial == 0)
        return;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, background.end);
    set_sizes_after(&event, &info, background.allocated_at_end);
    gcs_send(probe_stream(), &event);
}

static void send_collector_once(void) {
    static atomic_bool sent;
    if (!atomic_exchange(&sent, true))
        gcs_send_detail(probe_stream(), GCS_DETAIL_COLLECTOR,
                        natives.is_server() ? GCS_TEXT("server") : GCS_TEXT("workstation"));
}

void collections_begin(void) {
    begun = true;
    struct gcs_stream *stream = probe_stream();
    dotnet_describe(stream);
    // It is recorded after each collection only.
    gcs_send_accuracy(stream, GCS_BYTES_PEAK_MEMORY, GCS_LOWER_BOUND);
    gcs_send_unobserved(stream, "");
}

void collections_suspended(bool to_collect) {
    suspension.to_collect = to_collect;
    suspension.open = true;
    suspension.started = suspension.finished = false;
    suspension.start = gcs_now();
    suspension.start_cpu = gcs_process_cpu();
    if (background.running)
        suspension.start_thread_cpu = gcs_thread_cpu();
}

void collections_started(bool is_full, bool induced) {
    suspension.started = true;
    suspension.is_full = is_full;
    suspension.induced = induced;
    send_sizes_after_background();
}

// Server GC has a background thread for each heap, and only one of them is ever seen.
static int64_t take_background_cpu(void) {
    if (natives.is_server())
        return GCS_UNKNOWN;
    int64_t cpu = gcs_thread_cpu() - background.cpu_in_pauses;
    int64_t fresh = gcs_excess(cpu, background.cpu_sent);
    background.cpu_sent = cpu;
    return fresh;
}

// On a busy machine, reading a CPU clock is apt to end the thread's turn. So that comes second.
static void end_pause(int64_t now) {
    suspension.end = now;
    suspension.end_cpu = gcs_process_cpu();
}

static void describe_blocking(struct dotnet_pause *pause, enum memory_info_kind which) {
    enum { TICK = 100 };
    struct gcs_event *event = &pause->blocking;
    struct memory_info info = ask_about(which);
    if (!has_known_layout(&info)) {
        gcs_send_unobserved(probe_stream(), "its record of a collection has an unknown layout");
        info.generation = DOTNET_GEN_0;
    }
    dotnet_collection_init(event, (enum dotnet_kind)info.generation);
    event->flags |= info.compacted ? GCS_COMPACTED : 0;
    gcs_event_set(event, GCS_SERIAL, info.serial);
    gcs_event_set(event, GCS_HEAP_BEFORE, used_before(&info));
    gcs_event_set(event, GCS_PROMOTED, survivors_of_gen_0(&info));
    set_sizes_after(event, &info, suspension.allocated_at_end);
    pause->elapsed = info.pause_ticks[0] * TICK;
}

// Short of memory, the runtime may follow a young collection with a full one before it restarts.
static void send_first_of_two(void) {
    struct dotnet_pause pause = {.has_blocking = true,
                                 .cpu = suspension.end_cpu - suspension.start_cpu};
    describe_blocking(&pause, LAST_YOUNG);
    pause.start = suspension.end - pause.elapsed;
    dotnet_send_pause(probe_stream(), &pause, background.running);
    suspension.start_cpu = suspension.end_cpu;
}

void collections_finished(void) {
    if (suspension.open && suspension.started) {
        if (suspension.finished)
            send_first_of_two();
        suspension.finished = true;
        suspension.allocated_at_end = natives.allocated_bytes(false);
        end_pause(gcs_now());
    } else if (background.running) {
        background.running = false;
        background.end = gcs_now();
        background.allocated_at_end = natives.allocated_bytes(false);
        background.sizes_are_due = true;
        dotnet_send_background_work(probe_stream(), background.start, background.end,
                                    take_background_cpu());
    }
}

// The runtime's one background thread makes the pause that has no collection in it. After a long
// rest that thread ends, and a new one takes its place.
static void note_pause_of_background_thread(void) {
    int64_t cpu = gcs_thread_cpu();
    if (!pthread_equal(background.thread, pthread_self()) ||
        cpu < background.cpu_sent + background.cpu_in_pauses)
        background.cpu_sent = background.cpu_in_pauses = 0;
    background.thread = pthread_self();
    background.cpu_in_pauses += cpu - suspension.start_thread_cpu;
}

static void describe_collections(struct dotnet_pause *pause) {
    pause->has_blocking = suspension.finished;
    if (pause->has_blocking)
        describe_blocking(pause, LAST_OF_ANY_KIND);
    // A young collection that runs as a background one begins is told of only as it finishes.
    pause->begins_background =
        suspension.is_full && !(pause->has_blocking && (pause->blocking.flags & GCS_MAJOR));
    if (pause->begins_background)
        dotnet_collection_init(&pause->background, DOTNET_BACKGROUND);
    if (suspension.induced) {
        struct gcs_event *asked = pause->begins_background ? &pause->background : &pause->blocking;
        asked->flags |= GCS_FORCED;
        asked->cause = GCS_TEXT("induced");
    }
}

void collections_resumed(void) {
    if (!suspension.open)
        return;
    suspension.open = false;
    struct dotnet_pause pause = {0};
    int64_t now = gcs_now();
    if (suspension.started)
        describe_collections(&pause);
    else if (suspension.to_collect)
        dotnet_add_empty_collection(&pause);
    else if (background.running)
        note_pause_of_background_thread();
    // The runtime has timed a pause that holds one blocking collection and no more.
    if (!suspension.finished || pause.begins_background) {
        end_pause(now);
        pause.elapsed = now - suspension.start;
    }
    pause.start = suspension.end - pause.elapsed;
    pause.cpu = suspension.end_cpu - suspension.start_cpu;
    send_collector_once();
    dotnet_send_pause(probe_stream(), &pause, background.running);
    if (pause.begins_background) {
        background.running = true;
        background.start = suspension.end;
    }
}

void collections_end(void) {
    if (!begun)
        return;
    send_collector_once();
    send_sizes_after_background();
    int64_t allocated = natives.allocated_bytes(false);
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, gcs_now());
    gcs_event_set(&event, GCS_ALLOCATED, advance(&allocated_sent, allocated));
    gcs_event_set(&event, GCS_HEAP_AFTER, gcs_excess(allocated, collected_sent));
    gcs_send(probe_stream(), &event);
    gcs_send_mark(probe_stream(), GCS_EVENT_FINISHED);
}
