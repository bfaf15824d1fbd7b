// OCaml 4 calls a hook before and after each minor collection and each major slice. All else comes
// from the growth of its own counts, which therefore stay right where no hook is called.
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtimes/ocaml/events_file.h"
#include "runtimes/ocaml/ledger.h"
#include "runtimes/ocaml/probe.h"

typedef void (*timing_hook)(void);

enum hook { MINOR_BEGIN, MINOR_END, SLICE_BEGIN, SLICE_END, HOOK_COUNT };

// In the order in which they lie in `Caml_state`. The first three are doubles.
enum count {
    MINOR_WORDS,
    PROMOTED_WORDS,
    MAJOR_WORDS,
    MINORS,
    MAJORS,
    HEAP_WORDS,
    TOP_HEAP_WORDS,
    COMPACTIONS,
    FORCED, // since 4.12
    COUNT_COUNT
};

static struct {
    timing_hook *hooks[HOOK_COUNT];
    double (*minor_words)(void);
    const uintptr_t *pending_major_words;
    const int64_t *const *state; // since 4.10; before, each count is a variable
    const void *counts[COUNT_COUNT];
} runtime;

static timing_hook earlier_hooks[HOOK_COUNT];
static int64_t sent[COUNT_COUNT];
static struct ocaml_ledger ledger;
static int depth; // a slice that compacts has a minor collection inside it
static int64_t pause_start, pause_start_cpu;
static bool has_started;

// Before the first collection, the counts are zeros and then the heap's size twice.
static void find_counts_in_state(void) {
    enum { FIRST_PLACE = 30, LAST_PLACE = 44 };
    for (size_t place = FIRST_PLACE; *runtime.state && place <= LAST_PLACE; place++) {
        const int64_t *counts = *runtime.state + place;
        if (counts[MINOR_WORDS] | counts[PROMOTED_WORDS] | counts[MINORS] | counts[MAJORS] ||
            counts[HEAP_WORDS] <= 0 || counts[HEAP_WORDS] != counts[TOP_HEAP_WORDS])
            continue;
        // Where there is no count of forced collections, that of the heap's chunks comes next.
        for (size_t i = 0; i < (counts[FORCED] == 0 ? COUNT_COUNT : FORCED); i++)
            runtime.counts[i] = &counts[i];
        return;
    }
}

static int64_t count_of(enum count which) {
    const void *count = runtime.counts[which];
    return which <= MAJOR_WORDS ? (int64_t) * (const double *)count : *(const int64_t *)count;
}

static int64_t growth_of(enum count which) {
    int64_t growth = runtime.counts[which] ? gcs_excess(count_of(which), sent[which]) : 0;
    sent[which] += growth;
    return growth;
}

static void update_ledger(void) {
    ledger.total = (struct ocaml_sizes){
        (int64_t)runtime.minor_words() * OCAML_WORD, count_of(PROMOTED_WORDS) * OCAML_WORD,
        (count_of(MAJOR_WORDS) + (int64_t)*runtime.pending_major_words) * OCAML_WORD};
}

static void label_times_as_partial(struct gcs_stream *stream) {
    static const enum gcs_field fields[] = {GCS_GC_CPU, GCS_GC_ELAPSED, GCS_PAUSES_COUNT,
                                            GCS_PAUSES_TOTAL, GCS_PAUSES_MAX};
    static pid_t labelled;
    if (labelled == getpid())
        return;
    labelled = getpid();
    gcs_send_accuracies(stream, fields, GCS_COUNT_OF(fields), GCS_LOWER_BOUND);
    gcs_send_note(stream, "Some collections ran no hook, so their time counts as MUT. In OCaml 4, "
                          "those of Gc.major, Gc.full_major and Gc.compact never do.");
}

// Sends the collections that have ended since the last call, which no hook timed if `unseen`.
static void send_collections(struct gcs_stream *stream, bool unseen) {
    int64_t minors = growth_of(MINORS);
    if (minors > 0)
        gcs_send_tally(stream, "minor", 0, minors);
    int64_t majors = growth_of(MAJORS);
    if (unseen && minors + majors > 0)
        label_times_as_partial(stream);
    for (; majors > 0; majors--) {
        struct gcs_event event;
        gcs_event_init(&event, GCS_EVENT_COLLECTION);
        event.name = GCS_TEXT("major");
        event.flags = GCS_MAJOR;
        gcs_event_set(&event, GCS_TIME, gcs_now());
        gcs_send(stream, &event);
    }
    static const struct {
        enum count count;
        enum gcs_field field;
    } sums[] = {{FORCED, GCS_COLLECTIONS_FORCED}, {COMPACTIONS, GCS_COLLECTIONS_COMPACTIONS}};
    for (size_t i = 0; i < GCS_COUNT_OF(sums); i++) {
        int64_t growth = growth_of(sums[i].count);
        if (growth > 0)
            gcs_send_figure(stream, sums[i].field, growth, 0);
    }
    if (growth_of(TOP_HEAP_WORDS) > 0)
        gcs_send_figure(stream, GCS_BYTES_MAX_HEAP, sent[TOP_HEAP_WORDS] * OCAML_WORD, 0);
}

static void describe(struct gcs_stream *stream) {
    gcs_send_detail(stream, GCS_DETAIL_VERSION, GCS_TEXT("4"));
    ocaml_describe_collector(stream);
    if (has_started && !runtime.counts[FORCED])
        gcs_send_accuracy(stream, GCS_COLLECTIONS_FORCED, GCS_ABSENT);
}

// The state does not exist yet when the probe starts. False if its counts cannot be found.
static bool has_counts(void) {
    if (!has_started) {
        has_started = true;
        if (runtime.state)
            find_counts_in_state();
        if (!runtime.counts[MINORS])
            gcs_send_unobserved(probe_stream(), "its collector's counts could not be found");
        else if (!runtime.counts[FORCED])
            gcs_send_accuracy(probe_stream(), GCS_COLLECTIONS_FORCED, GCS_ABSENT);
    }
    return runtime.counts[MINORS] != NULL;
}

static void begin(enum hook hook) {
    int error = errno;
    if (depth++ == 0 && has_counts()) {
        send_collections(probe_stream(), true);
        pause_start = gcs_now();
        pause_start_cpu = gcs_thread_cpu();
    }
    errno = error;
    if (earlier_hooks[hook])
        earlier_hooks[hook]();
}

static void send_pause(bool is_minor) {
    // Reading the CPU clock often ends a time slice, and the program waits for that too.
    int64_t cpu = gcs_thread_cpu() - pause_start_cpu;
    int64_t elapsed = gcs_now() - pause_start;
    struct gcs_stream *stream = probe_stream();
    struct gcs_event event;
    gcs_event_init(&event, is_minor ? GCS_EVENT_COLLECTION : GCS_EVENT_PAUSE);
    event.name = is_minor ? GCS_TEXT("minor") : GCS_TEXT("major");
    event.flags = is_minor ? GCS_PAUSED : GCS_MAJOR;
    gcs_event_set(&event, GCS_TIME, pause_start);
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_event_set(&event, GCS_CPU, cpu);
    if (is_minor) {
        sent[MINORS]++;
        update_ledger();
        ocaml_ledger_put(&ledger, &event);
        ocaml_ledger_send(&ledger, stream, GCS_UNKNOWN);
    }
    gcs_send(stream, &event);
    send_collections(stream, false);
}

// Its time is part of the slice's.
static void send_minor_in_slice(void) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = GCS_TEXT("minor");
    gcs_event_set(&event, GCS_TIME, gcs_now());
    gcs_send(probe_stream(), &event);
    sent[MINORS]++;
}

static void end(enum hook hook) {
    if (earlier_hooks[hook])
        earlier_hooks[hook]();
    // The program may have replaced the hook that begins it.
    if (depth == 0 || !runtime.counts[MINORS])
        return;
    int error = errno;
    if (--depth == 0)
        send_pause(hook == MINOR_END);
    else if (hook == MINOR_END)
        send_minor_in_slice();
    errno = error;
}

static void begin_minor(void) { begin(MINOR_BEGIN); }
static void end_minor(void) { end(MINOR_END); }
static void begin_slice(void) { begin(SLICE_BEGIN); }
static void end_slice(void) { end(SLICE_END); }

// With OCAMLRUNPARAM=c the runtime has freed its state by the time that it exits.
static bool is_state_mapped(void) {
    int64_t words[64];
    return !runtime.state || copy_safely(words, *runtime.state, sizeof words);
}

static void count_at_exit(void) {
    if (!is_state_mapped() || !has_counts())
        return;
    struct gcs_stream *stream = probe_stream();
    send_collections(stream, true);
    update_ledger();
    ocaml_ledger_close(&ledger, stream, GCS_UNKNOWN);
    ocaml_label_allocation(stream, GCS_EXACT);
    probe_enter(GCS_PHASE_EXIT);
    gcs_send_mark(stream, GCS_EVENT_FINISHED);
}

static void restart_at_fork(void) {
    if (!has_started && runtime.state)
        find_counts_in_state();
    if (!runtime.counts[MINORS] || !is_state_mapped())
        return;
    has_started = true;
    for (enum count which = MINORS; which < COUNT_COUNT; which++)
        growth_of(which);
    sent[TOP_HEAP_WORDS] = 0;
    update_ledger();
    ledger.on_events = ledger.in_figures = ledger.total;
}

bool observe_through_hooks(struct ocaml_program program) {
    static const struct probe probe = {
        .runtime = "ocaml", .describe = describe, .forked = restart_at_fork};
    static const timing_hook ours[HOOK_COUNT] = {begin_minor, end_minor, begin_slice, end_slice};
    const struct wanted_symbol required[] = {
        {"caml_minor_gc_begin_hook", &runtime.hooks[MINOR_BEGIN]},
        {"caml_minor_gc_end_hook", &runtime.hooks[MINOR_END]},
        {"caml_major_slice_begin_hook", &runtime.hooks[SLICE_BEGIN]},
        {"caml_major_slice_end_hook", &runtime.hooks[SLICE_END]},
        {"caml_gc_minor_words_unboxed", &runtime.minor_words},
        {"caml_allocated_words", &runtime.pending_major_words},
    };
    const struct wanted_symbol state = {"Caml_state", &runtime.state};
    const struct wanted_symbol variables[] = {
        {"caml_stat_promoted_words", &runtime.counts[PROMOTED_WORDS]},
        {"caml_stat_major_words", &runtime.counts[MAJOR_WORDS]},
        {"caml_stat_minor_collections", &runtime.counts[MINORS]},
        {"caml_stat_major_collections", &runtime.counts[MAJORS]},
        {"caml_stat_top_heap_wsz", &runtime.counts[TOP_HEAP_WORDS]},
        {"caml_stat_compactions", &runtime.counts[COMPACTIONS]},
    };
    if (!find_symbols(required, GCS_COUNT_OF(required)) ||
        !(find_symbols(&state, 1) || find_symbols(variables, GCS_COUNT_OF(variables))))
        return false;
    if (!probe_connect(&probe, -1))
        return true;
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        earlier_hooks[i] = *runtime.hooks[i];
        *runtime.hooks[i] = ours[i];
    }
    atexit(count_at_exit);
    probe_on_exit_at_once(program.object, count_at_exit);
    return true;
}
