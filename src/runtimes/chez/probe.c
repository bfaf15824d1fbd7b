// Chez Scheme, and so Racket CS, reaches its collector through an entry in a table of foreign
// functions, which it looks up while the first boot file loads. The probe replaces that entry.
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "preload/probe.h"

enum {
    FIXNUM_SCALE = 8, // a small integer is stored times this
    TYPE_MASK = 7,
    TYPE_PAIR = 1,
    EVERY = -1, // generation or space
};

static struct {
    void *(*do_gc)(int oldest, int lowest_target, int highest_target, void *count_roots);
    void (*register_symbol)(const char *name, void *function);
    intptr_t (*compute_bytes_allocated)(intptr_t generation, intptr_t space);
    uintptr_t (*bytes_held)(void);
    uintptr_t (*most_bytes_held)(void);
    int (*oldest_generation)(void);
    const int *booting;
    const uintptr_t *threads;
    // These may be missing.
    const pthread_key_t *thread_context_key;
    const char *(*version)(void);
    void *racket_boot;
} kernel;

static ssize_t (*real_read)(int file, void *buffer, size_t size);
static bool wrapped;
static bool booted;
static _Atomic bool racket_version_sent;
static int64_t last_heap;
static _Thread_local int64_t heap_at_fork;

static int64_t bytes_in(int generation) {
    return kernel.compute_bytes_allocated((intptr_t)generation * FIXNUM_SCALE,
                                          (intptr_t)EVERY * FIXNUM_SCALE) /
           FIXNUM_SCALE;
}

static int64_t bytes_up_to(int oldest) {
    int64_t bytes = 0;
    for (int generation = 0; generation <= oldest; generation++)
        bytes += bytes_in(generation);
    return bytes;
}

// The kernel's queries crash on a thread that Scheme does not know.
static bool can_ask_kernel(void) {
    return booted &&
           (!kernel.thread_context_key || pthread_getspecific(*kernel.thread_context_key));
}

static int64_t slop_over(int64_t heap) { return gcs_excess((int64_t)kernel.bytes_held(), heap); }

static struct gcs_text name_kind(char name[static 16], int oldest, bool major) {
    if (!booted)
        return GCS_TEXT("boot");
    if (major)
        return GCS_TEXT("major");
    snprintf(name, 16, "gen %d", oldest);
    return gcs_text_of(name);
}

// Survivors of generation 0. They can be told from older ones only if no others joined them, and
// otherwise there is just a bound.
static int64_t bytes_promoted(int oldest, int lowest_target, int highest_target, int64_t survivors,
                              int64_t nursery) {
    if (oldest == 0)
        return highest_target > 0 ? survivors : 0;
    if (lowest_target == 1 && highest_target > 1)
        return bytes_in(1);
    if (booted)
        gcs_send_accuracy(probe_stream(), GCS_BYTES_PROMOTED, GCS_UPPER_BOUND);
    return booted ? gcs_min(survivors, nursery) : GCS_UNKNOWN;
}

static void *collect(int oldest, int lowest_target, int highest_target, void *count_roots) {
    bool major = oldest >= kernel.oldest_generation();
    int64_t before = bytes_in(EVERY);
    int64_t condemned = bytes_up_to(oldest);
    int64_t nursery = bytes_in(0);
    int64_t slop = slop_over(before);
    // Reading the CPU clock may end the time slice, so that is kept out of the pause.
    int64_t start_cpu = gcs_process_cpu();
    int64_t start = gcs_now();

    void *result = kernel.do_gc(oldest, lowest_target, highest_target, count_roots);

    int error = errno;
    int64_t end = gcs_now();
    int64_t end_cpu = gcs_process_cpu();
    int64_t after = bytes_in(EVERY);
    int64_t survivors = gcs_excess(condemned, before - after);
    char name[16];
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = name_kind(name, oldest, major);
    event.flags = GCS_PAUSED | (major && booted ? GCS_MAJOR : 0);
    gcs_event_set(&event, GCS_TIME, start);
    gcs_event_set(&event, GCS_ELAPSED, end - start);
    gcs_event_set(&event, GCS_CPU, end_cpu - start_cpu);
    gcs_event_set_heap(&event, &last_heap, before, after);
    gcs_event_set(&event, GCS_COPIED, survivors);
    gcs_event_set(&event, GCS_PROMOTED,
                  bytes_promoted(oldest, lowest_target, highest_target, survivors, nursery));
    gcs_event_set(&event, GCS_LIVE, major && booted ? after : GCS_UNKNOWN);
    gcs_event_set(&event, GCS_COMMITTED, (int64_t)kernel.bytes_held());
    gcs_event_set(&event, GCS_SLOP, gcs_max(slop, slop_over(after)));
    struct gcs_stream *stream = probe_stream();
    gcs_send(stream, &event);
    gcs_send_figure(stream, GCS_BYTES_PEAK_MEMORY, (int64_t)kernel.most_bytes_held(), 0);
    // Both runtimes end their boot with one small collection.
    if (!booted)
        gcs_send_phase(stream, GCS_PHASE_MUT, end, end_cpu);
    booted = true;
    errno = error;
    return result;
}

static void sample_at_exit(void) {
    if (!probe_connect_at_end())
        return;
    struct gcs_stream *stream = probe_stream();
    probe_enter(GCS_PHASE_EXIT);
    if (!can_ask_kernel())
        return;
    int64_t heap = bytes_in(EVERY);
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, gcs_now());
    gcs_event_set(&event, GCS_ALLOCATED, gcs_excess(heap, last_heap));
    gcs_event_set(&event, GCS_HEAP_AFTER, heap);
    gcs_event_set(&event, GCS_SLOP, slop_over(heap));
    gcs_send(stream, &event);
    gcs_send_figure(stream, GCS_BYTES_PEAK_MEMORY, (int64_t)kernel.most_bytes_held(), 0);
    gcs_send_mark(stream, GCS_EVENT_FINISHED);
}

// Racket exports no version, but each compiled module that it loads starts with "#~" and it.
static void look_for_racket_version(const char *bytes, size_t length) {
    size_t version_length = length > 3 ? (unsigned char)bytes[2] : length;
    if (version_length + 3 > length || bytes[0] != '#' || bytes[1] != '~' || !probe_is_connected())
        return;
    racket_version_sent = true;
    gcs_send_detail(probe_stream(), GCS_DETAIL_VERSION,
                    (struct gcs_text){bytes + 3, version_length});
}

// The table does not exist until the kernel is part way through its start. By its first read of a
// boot file after making its first thread, the table is there and not yet consulted.
static ssize_t read_and_wrap(int file, void *buffer, size_t size) {
    if (!wrapped && *kernel.booting && (*kernel.threads & TYPE_MASK) == TYPE_PAIR) {
        wrapped = true;
        kernel.register_symbol("(cs)do_gc", (void *)collect);
        gcs_send_unobserved(probe_stream(), "");
    }
    ssize_t length = real_read(file, buffer, size);
    if (kernel.racket_boot && !racket_version_sent && length > 0)
        look_for_racket_version(buffer, (size_t)length);
    return length;
}

static void describe(struct gcs_stream *stream) {
    if (kernel.racket_boot)
        gcs_send_detail(stream, GCS_DETAIL_COLLECTOR, GCS_TEXT("CS"));
    else if (kernel.version)
        gcs_send_detail(stream, GCS_DETAIL_VERSION, gcs_text_of(kernel.version()));
    if (!wrapped)
        gcs_send_unobserved(stream, "it read no boot file, so its collector was never found");
    static const char *const minor_kinds[] = {"boot", "gen 0", "gen 1", "gen 2", "gen 3"};
    for (size_t i = 0; i < GCS_COUNT_OF(minor_kinds); i++)
        gcs_send_kind(stream, minor_kinds[i], 0);
    gcs_send_kind(stream, "major", GCS_MAJOR);
    // Old and pinned survivors may be marked where they lie.
    gcs_send_accuracy(stream, GCS_BYTES_COPIED, GCS_UPPER_BOUND);
}

// The kernel takes a lock to answer, which in the child may belong to a thread that is gone.
static void measure_before_fork(void) { heap_at_fork = can_ask_kernel() ? bytes_in(EVERY) : 0; }

static void forget_parent(void) { last_heap = gcs_max(last_heap, heap_at_fork); }

static struct probe chez_probe = {.runtime = "chez", .describe = describe, .forked = forget_parent};

void probe_start(void) {
    const struct wanted_symbol optional[] = {
        {"S_tc_key", &kernel.thread_context_key},
        {"Skernel_version", &kernel.version},
        {"racket_boot", &kernel.racket_boot},
    };
    const struct wanted_symbol required[] = {
        {"S_do_gc", &kernel.do_gc},
        {"Sregister_symbol", &kernel.register_symbol},
        {"S_compute_bytes_allocated", &kernel.compute_bytes_allocated},
        {"S_curmembytes", &kernel.bytes_held},
        {"S_maxmembytes", &kernel.most_bytes_held},
        {"S_maxgen", &kernel.oldest_generation},
        {"S_boot_time", &kernel.booting},
        {"S_threads", &kernel.threads},
    };
    find_symbols(optional, GCS_COUNT_OF(optional));
    if (kernel.racket_boot)
        chez_probe.runtime = "racket";
    if (!find_symbols(required, GCS_COUNT_OF(required))) {
        probe_give_up(&chez_probe, "this build does not export the collector's functions");
        return;
    }
    if (!probe_connect(&chez_probe, -1))
        return;
    hook_import(IN_EVERY_OBJECT, "read", (void *)read_and_wrap, &real_read);
    pthread_atfork(measure_before_fork, NULL, NULL);
    atexit(sample_at_exit);
}
