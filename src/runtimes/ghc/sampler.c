#include "runtimes/ghc/sampler.h"

#include <stdlib.h>

#include "runtimes/ghc/rts_api.h"
#include "runtimes/sampling.h"
#include "system/memory.h"

struct sampler {
    struct observer observer;
    struct gcs_stream *stream;
    int64_t started;
    struct static_variables variables;
    struct remote_structure totals;
    struct ghc_totals latest;
};

static bool is_in_megablocks(int64_t bytes) { return bytes > 0 && bytes % (1 << 20) == 0; }

static bool is_within(int64_t part, int64_t whole) { return part >= 0 && part <= whole; }

// They can be told from zeros only after the first collection.
static bool are_totals(const void *copy) {
    enum { GENERATIONS_MAX = 1 << 8, THREADS_MAX = 1 << 16 };
    const struct ghc_totals *totals = copy;
    const struct ghc_collection *last = &totals->last;
    return is_in_megablocks(totals->max_memory) && is_in_megablocks(last->memory) &&
           totals->collections > 0 && totals->major_collections <= totals->collections &&
           last->generation < GENERATIONS_MAX && last->threads > 0 && last->threads < THREADS_MAX &&
           is_within(last->allocated, totals->allocated) &&
           is_within(last->copied, totals->copied) &&
           is_within(totals->max_live, totals->cumulative_live) && totals->init_elapsed > 0;
}

static int64_t take_sample(struct observer *observer) {
    struct sampler *sampler = (struct sampler *)observer;
    struct ghc_totals totals;
    if (remote_read_variable(&sampler->totals, observer->pid, sampler->variables, &totals) &&
        totals.allocated >= sampler->latest.allocated)
        sampler->latest = totals;
    return sampling_interval(FINE_SAMPLING, sampler->started);
}

static void send_figures(struct gcs_stream *stream, const struct ghc_totals *totals) {
    bool has_majors = totals->major_collections > 0;
    bool is_timed = totals->gc_elapsed > 0;
    const struct {
        enum gcs_field field;
        int64_t amount;
    } figures[] = {
        {GCS_COLLECTIONS_COUNT, totals->collections},
        {GCS_BYTES_ALLOCATED, totals->allocated},
        {GCS_BYTES_COPIED, totals->copied},
        {GCS_BYTES_MAX_LIVE, has_majors ? totals->max_live : GCS_UNKNOWN},
        {GCS_BYTES_PEAK_MEMORY, totals->max_memory},
        {GCS_GC_CPU, is_timed ? totals->gc_cpu : GCS_UNKNOWN},
        {GCS_GC_ELAPSED, is_timed ? totals->gc_elapsed : GCS_UNKNOWN},
        {GCS_PAUSES_COUNT, GCS_UNKNOWN},
        {GCS_PAUSES_TOTAL, GCS_UNKNOWN},
    };
    gcs_send_unobserved(stream, "");
    gcs_send_tally(stream, "minor", 0, totals->collections - totals->major_collections);
    gcs_send_tally(stream, "major", GCS_MAJOR, totals->major_collections);
    for (size_t i = 0; i < GCS_COUNT_OF(figures); i++) {
        gcs_send_figure(stream, figures[i].field, figures[i].amount, GCS_TOTAL);
        gcs_send_accuracy(stream, figures[i].field,
                          figures[i].amount < 0 ? GCS_ABSENT : GCS_LOWER_BOUND);
    }
    gcs_send_note(stream, "It is statically linked, so only its counters were read.");
    if (!is_timed)
        gcs_send_note(stream, "With GHCRTS=-T in its environment, they include its GC time.");
}

static void finish(struct observer *observer, bool ended) {
    (void)ended;
    struct sampler *sampler = (struct sampler *)observer;
    if (sampler->latest.collections > 0)
        send_figures(sampler->stream, &sampler->latest);
    free(sampler);
}

struct observer *ghc_follow(const struct target *target) {
    struct sampler *sampler = allocate(1, sizeof *sampler);
    *sampler = (struct sampler){.observer = {.poll = take_sample, .finish = finish},
                                .stream = target->stream,
                                .started = gcs_now(),
                                .variables = static_variables_of(target->executable),
                                .totals = {sizeof(struct ghc_totals), are_totals, 0}};
    gcs_send_unobserved(target->stream, "it is statically linked, and was not seen to collect; run "
                                        "it with +RTS -S and give its stderr to gcstats read");
    return &sampler->observer;
}

struct observer *ghc_prepare(const struct target *target, struct launch_plan *plan) {
    (void)plan;
    return ghc_follow(target);
}
