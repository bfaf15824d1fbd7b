// GHC's runtime calls a function of its configuration after every collection, and another as it
// shuts down. The probe finds the configuration and steps in front of both. No option is involved,
// so it does not matter which ones the program accepts, or which statistics the user asks for.
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "preload/image.h"
#include "preload/probe.h"
#include "runtimes/ghc/facts.h"
#include "runtimes/ghc/rts_api.h"

#define WHY_UNKNOWN "its runtime is older than 8.6, or laid out in a way that is not known"

static struct dl_phdr_info runtime_image;
static int (*real_madvise)(void *address, size_t length, int advice);
static struct ghc_configuration program_own;
static enum { UNCHECKED, WATCHING, GIVEN_UP } stage;
static const struct ghc_totals *totals; // both from the first collection on
static const struct ghc_collection_times *times;
static const int64_t *concurrent_cpu; // the sum so far
static bool is_forked;

static struct progress {
    int64_t allocated, heap, max_memory, sync_elapsed, concurrent_cpu;
    uint32_t major_collections;
} last;

static struct {
    int64_t time, cpu;
    _Atomic bool begun;
    bool reported;
} shutdown_phase;

// After the first collection its figures are also the totals, which proves the layout of both.
static bool check_layout(const struct ghc_collection *collection) {
    totals = (const void *)((const char *)collection - offsetof(struct ghc_totals, last));
    if (totals->collections != 1 || totals->allocated != collection->allocated ||
        totals->copied != collection->copied)
        return false;
    for (size_t shift = 0; shift < 2; shift++) {
        times = (const void *)&collection->rest[shift];
        concurrent_cpu = &times->concurrent_cpu; // as long as there has been at most one mark
        if (times->cpu == totals->gc_cpu && times->elapsed == totals->gc_elapsed)
            return true;
    }
    return false;
}

// The runtime's clocks start in its own initialisation, and were read a moment ago.
static void report_end_of_init(int64_t now) {
    gcs_send_phase(probe_stream(), GCS_PHASE_MUT, now - totals->elapsed + totals->init_elapsed,
                   gcs_process_cpu() - totals->cpu + totals->init_cpu);
}

// Before 8.10, counts of spins stand where the non-moving collector's times are.
static bool has_non_moving_collector(void) {
    static enum { UNKNOWN, YES, NO } answer;
    if (answer == UNKNOWN)
        answer = image_text(&runtime_image, "nonmoving-gc") ? YES : NO;
    return answer == YES;
}

// Two marks can end between one collection and the next, at shutdown, so the last one's time is not
// enough. The sums follow it at a distance that varies by version; the first sync gives them away.
static void find_non_moving_totals(void) {
    enum { WORDS_BETWEEN_MAX = 12 };
    const int64_t *after = (const int64_t *)(times + 1);
    for (size_t words = 0; words <= WORDS_BETWEEN_MAX; words++) {
        const struct ghc_non_moving_totals *sums = (const void *)(after + words);
        if (sums->sync_elapsed == times->sync_elapsed &&
            sums->max_sync_elapsed == times->sync_elapsed)
            concurrent_cpu = &sums->concurrent_cpu;
    }
}

// Only the lengths are known: each ended at some time since the last collection.
static void report_non_moving_work(struct gcs_stream *stream) {
    struct gcs_event event;
    if (times->sync_elapsed != last.sync_elapsed && has_non_moving_collector()) {
        if (last.sync_elapsed == 0)
            find_non_moving_totals();
        gcs_send_detail(stream, GCS_DETAIL_COLLECTOR, GCS_TEXT("non-moving"));
        gcs_send_accuracy(stream, GCS_BYTES_MAX_SLOP, GCS_ABSENT); // it even goes below zero
        gcs_event_init(&event, GCS_EVENT_PAUSE);
        event.name = GCS_TEXT(GHC_SYNC_KIND);
        gcs_event_set(&event, GCS_ELAPSED, last.sync_elapsed = times->sync_elapsed);
        gcs_send(stream, &event);
    }
    int64_t cpu = *concurrent_cpu;
    if (cpu > last.concurrent_cpu && has_non_moving_collector()) {
        gcs_event_init(&event, GCS_EVENT_CONCURRENT);
        event.name = GCS_TEXT(GHC_CONCURRENT_WORK);
        gcs_event_set(&event, GCS_CPU, cpu - last.concurrent_cpu);
        last.concurrent_cpu = cpu;
        gcs_send(stream, &event);
    }
}

static void report_collection(const struct ghc_collection *collection, int64_t now) {
    struct gcs_stream *stream = probe_stream();
    // In a forked child all but the total of allocation starts again.
    if (totals->collections == 1)
        last = (struct progress){.allocated = last.allocated, .heap = last.heap};
    if (shutdown_phase.begun && !shutdown_phase.reported) {
        shutdown_phase.reported = true;
        gcs_send_phase(stream, GCS_PHASE_EXIT, shutdown_phase.time, shutdown_phase.cpu);
    }
    report_non_moving_work(stream);

    bool major = totals->major_collections != last.major_collections;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = ghc_kind_name(collection->generation);
    event.flags = GCS_PAUSED | (major ? GCS_MAJOR : 0);
    gcs_event_set(&event, GCS_TIME, now - times->elapsed);
    gcs_event_set(&event, GCS_ELAPSED, times->elapsed);
    gcs_event_set(&event, GCS_CPU, times->cpu);
    ghc_set_heap(&event, &last.heap, totals->allocated - last.allocated, collection->live);
    gcs_event_set(&event, GCS_COPIED, collection->copied);
    gcs_event_set(&event, GCS_LIVE, major ? collection->live : GCS_UNKNOWN);
    gcs_event_set(&event, GCS_SLOP, major ? collection->slop : GCS_UNKNOWN);
    gcs_event_set(&event, GCS_COMMITTED, collection->memory);
    gcs_send(stream, &event);
    if (totals->max_memory != last.max_memory)
        gcs_send_figure(stream, GCS_BYTES_PEAK_MEMORY, totals->max_memory, 0);
    // The shutdown ends with a major collection.
    if (major && shutdown_phase.reported)
        gcs_send_mark(stream, GCS_EVENT_FINISHED);
    last.allocated = totals->allocated;
    last.max_memory = totals->max_memory;
    last.major_collections = totals->major_collections;
}

static void on_collection(const struct ghc_collection *collection) {
    int error = errno;
    int64_t now = gcs_now();
    if (stage == UNCHECKED) {
        stage = check_layout(collection) ? WATCHING : GIVEN_UP;
        if (stage == GIVEN_UP)
            gcs_send_unobserved(probe_stream(), WHY_UNKNOWN);
        else if (!is_forked)
            report_end_of_init(now);
    }
    if (stage == WATCHING)
        report_collection(collection, now);
    errno = error;
    if (program_own.on_collection)
        program_own.on_collection(collection);
}

// It is reported with the next collection, as the end of INIT may have to come first.
static void on_exit_of_runtime(void) {
    shutdown_phase.time = gcs_now();
    shutdown_phase.cpu = gcs_process_cpu();
    shutdown_phase.begun = true;
    program_own.on_exit();
}

// The threaded runtime allocates a kilobyte or two after its last collection, and counts that only
// if it keeps statistics for the user. A concurrent mark that is under way makes that collection a
// minor one, and ends after it.
static void report_last_work(void) {
    if (stage != WATCHING || !probe_is_connected())
        return;
    struct gcs_stream *stream = probe_stream();
    gcs_send_figure(stream, GCS_BYTES_ALLOCATED, totals->allocated - last.allocated, 0);
    report_non_moving_work(stream);
    if (shutdown_phase.reported)
        gcs_send_mark(stream, GCS_EVENT_FINISHED);
}

// The shared library's name ends in the version, as in libHSrts-ghc9.0.2.so.
static void send_version(struct gcs_stream *stream) {
    const char *name = strrchr(runtime_image.dlpi_name, '/');
    const char *prefix = name ? strstr(name, "-ghc") : NULL;
    const char *suffix = prefix ? strstr(prefix, ".so") : NULL;
    if (suffix)
        gcs_send_detail(stream, GCS_DETAIL_VERSION,
                        gcs_text_between(prefix + strlen("-ghc"), suffix));
}

static void describe(struct gcs_stream *stream) {
    send_version(stream);
    gcs_send_kind(stream, ghc_kind_name(0).bytes, 0);
    ghc_send_heap_accuracy(stream);
    // It includes what the parent allocated between its last collection and the fork.
    if (is_forked)
        gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED, GCS_UPPER_BOUND);
}

static void note_fork(void) { is_forked = true; }

static const struct probe ghc_probe = {.runtime = "ghc", .describe = describe, .forked = note_fork};

static bool is_truth_value(intptr_t value) { return value == 0 || value == 1; }

static bool holds_configuration(const void *place) {
    const struct ghc_configuration *found = place;
    if (!found->on_exit || found->option_policy >= GHC_OPTION_POLICY_COUNT ||
        !is_truth_value(found->suggests_options) || !is_truth_value(found->has_haskell_main) ||
        !is_truth_value(found->keeps_constants))
        return false;
    const void *functions[] = {found->set_defaults,      (void *)found->on_exit,
                               found->on_stack_overflow, found->on_heap_overflow,
                               found->on_malloc_failure, found->on_long_wait,
                               found->on_long_wait_end};
    for (size_t i = 0; i < GCS_COUNT_OF(functions); i++)
        if (!functions[i] || !image_is_code(functions[i]))
            return false;
    return !found->on_collection || image_is_code((void *)found->on_collection);
}

static void start_watching(void) {
    if (!image_text(&runtime_image, GHC_MARK))
        return;
    struct ghc_configuration *configuration =
        image_variable(&runtime_image, sizeof *configuration, holds_configuration);
    if (!configuration) {
        probe_give_up(&ghc_probe, WHY_UNKNOWN);
    } else if (probe_connect(&ghc_probe, -1)) {
        program_own = *configuration;
        configuration->on_collection = on_collection;
        configuration->on_exit = on_exit_of_runtime;
        atexit(report_last_work);
    }
}

// The runtime first calls this as it reserves its heap, by when it has stored its configuration.
static int madvise_and_start(void *address, size_t length, int advice) {
    static atomic_flag started = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&started)) {
        int error = errno;
        start_watching();
        errno = error;
    }
    return real_madvise(address, length, advice);
}

void probe_start(void) {
    void *in_runtime = NULL;
    const struct wanted_symbol entry = {"hs_init_ghc", &in_runtime};
    runtime_image = find_symbols(&entry, 1) ? image_at(in_runtime) : image_of_executable();
    hook_import(runtime_image.dlpi_name, "madvise", (void *)madvise_and_start, &real_madvise);
}
