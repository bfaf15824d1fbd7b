#include "runtimes/ghc/summary.h"

static const struct ghc_amounts unknown = {GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN};

void ghc_summary_clear(struct ghc_summary *summary) {
    for (enum ghc_entry entry = 0; entry < GHC_ENTRY_COUNT; entry++)
        summary->entries[entry] = unknown;
    for (size_t kind = 0; kind < GHC_KIND_COUNT; kind++)
        summary->generations[kind] = unknown;
    summary->next_entry = 0;
}

bool ghc_summary_is_left_by(const struct ghc_summary *summary,
                            const struct ghc_summary_line *line) {
    return line->entry + (line->generation > 0) < summary->next_entry;
}

static void add_amounts(struct ghc_amounts *total, struct ghc_amounts more) {
    total->amount = gcs_add_known(total->amount, more.amount);
    total->cpu = gcs_add_known(total->cpu, more.cpu);
    total->elapsed = gcs_add_known(total->elapsed, more.elapsed);
    total->longest = gcs_max(total->longest, more.longest);
}

void ghc_summary_add(struct ghc_summary *summary, const struct ghc_summary_line *line) {
    add_amounts(&summary->entries[line->entry], line->amounts);
    if (line->entry == GHC_GENERATION)
        add_amounts(&summary->generations[gcs_min(line->generation, GHC_KIND_COUNT - 1)],
                    line->amounts);
    summary->next_entry = line->entry + 1;
}

static int64_t unseen(int64_t total, int64_t seen) {
    return total < 0 ? GCS_UNKNOWN : gcs_excess(total, gcs_max(seen, 0));
}

// Also when every collection was seen, this adds the time that their lines rounded away.
static void send_unseen(struct gcs_stream *stream, struct gcs_text kind, unsigned flags,
                        struct ghc_amounts total, struct ghc_amounts seen) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_TALLY);
    event.name = kind;
    event.flags = (uint16_t)flags;
    gcs_event_set(&event, GCS_AMOUNT, gcs_max(unseen(total.amount, seen.amount), 0));
    gcs_event_set(&event, GCS_CPU, unseen(total.cpu, seen.cpu));
    gcs_event_set(&event, GCS_ELAPSED, unseen(total.elapsed, seen.elapsed));
    gcs_send(stream, &event);
}

// Only the end of a log shows which generation is the oldest.
static void send_generations(const struct ghc_summary *summary, const struct ghc_summary *seen,
                             struct gcs_stream *stream) {
    int kinds = 0;
    for (int kind = 0; kind < GHC_KIND_COUNT; kind++)
        if (summary->generations[kind].amount >= 0 || seen->generations[kind].amount >= 0)
            kinds = kind + 1;
    bool lists_all = summary->next_entry > GHC_GENERATION + 1;
    for (int kind = 0; kind < kinds; kind++) {
        bool is_oldest = kind == kinds - 1 && (kind > 0 || lists_all);
        send_unseen(stream, ghc_kind_name((uint64_t)kind), GCS_TOTAL | (is_oldest ? GCS_MAJOR : 0),
                    summary->generations[kind], seen->generations[kind]);
    }
    const struct ghc_amounts *all = &summary->entries[GHC_GENERATION];
    if (kinds == 0 && all->amount >= 0)
        send_unseen(stream, GCS_TEXT(""), 0, *all, unknown);
    if (seen->entries[GHC_GENERATION].amount >= 0 || lists_all)
        return;
    static const enum gcs_field counted[] = {
        GCS_COLLECTIONS_COUNT, GCS_PAUSES_COUNT, GCS_PAUSES_TOTAL,
        GCS_PAUSES_MAX,        GCS_GC_CPU,       GCS_GC_ELAPSED};
    if (summary->next_entry > 0)
        gcs_send_accuracies(stream, counted, GCS_COUNT_OF(counted),
                            kinds > 0 ? GCS_LOWER_BOUND : GCS_ABSENT);
}

static void send_times(struct gcs_stream *stream, enum gcs_field cpu, enum gcs_field elapsed,
                       struct ghc_amounts times) {
    gcs_send_figure(stream, cpu, times.cpu, GCS_TOTAL);
    gcs_send_figure(stream, elapsed, times.elapsed, GCS_TOTAL);
}

static void send_all_times(const struct ghc_summary *summary, const struct ghc_summary *seen,
                           struct gcs_stream *stream) {
    const struct ghc_amounts *entries = summary->entries;
    // The runtime leaves the non-moving collector's own pauses out of its GC time.
    struct ghc_amounts syncs = entries[GHC_SYNCS], paused = entries[GHC_GC_TIME];
    if (paused.elapsed >= 0)
        paused.elapsed = gcs_add_known(paused.elapsed, syncs.elapsed);
    if (syncs.amount >= 0 || seen->entries[GHC_SYNCS].amount >= 0)
        gcs_send_detail(stream, GCS_DETAIL_COLLECTOR, GCS_TEXT("non-moving"));
    send_times(stream, GCS_INIT_CPU, GCS_INIT_ELAPSED, entries[GHC_INIT_TIME]);
    send_times(stream, GCS_GC_CPU, GCS_GC_ELAPSED, paused);
    send_times(stream, GCS_EXIT_CPU, GCS_EXIT_ELAPSED, entries[GHC_EXIT_TIME]);
    send_times(stream, GCS_TOTAL_CPU, GCS_TOTAL_ELAPSED, entries[GHC_TOTAL_TIME]);
    gcs_send_figure(stream, GCS_CONCURRENT_CPU, entries[GHC_CONCURRENT_TIME].cpu, GCS_TOTAL);
    if (seen->entries[GHC_GENERATION].amount > 0)
        gcs_send_figure(stream, GCS_PAUSES_TOTAL, paused.elapsed, GCS_TOTAL);
    gcs_send_figure(
        stream, GCS_PAUSES_MAX,
        gcs_max(gcs_max(entries[GHC_GENERATION].longest, syncs.longest),
                gcs_max(seen->entries[GHC_GENERATION].longest, seen->entries[GHC_SYNCS].longest)),
        0);
}

void ghc_summary_send(const struct ghc_summary *summary, const struct ghc_summary *seen,
                      struct gcs_stream *stream) {
    static const enum gcs_field sizes[] = {
        [GHC_ALLOCATED] = GCS_BYTES_ALLOCATED,     [GHC_COPIED] = GCS_BYTES_COPIED,
        [GHC_MAX_LIVE] = GCS_BYTES_MAX_LIVE,       [GHC_MAX_SLOP] = GCS_BYTES_MAX_SLOP,
        [GHC_PEAK_MEMORY] = GCS_BYTES_PEAK_MEMORY,
    };
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
        if (gcs_fields[field].unit == GCS_NANOSECONDS)
            gcs_send_accuracy(stream, field, GCS_COARSE);
    send_generations(summary, seen, stream);
    send_all_times(summary, seen, stream);
    gcs_send_figure(stream, GCS_BYTES_MAX_LIVE, seen->entries[GHC_MAX_LIVE].amount, GCS_TOTAL);
    for (size_t entry = 0; entry < GCS_COUNT_OF(sizes); entry++)
        gcs_send_figure(stream, sizes[entry], summary->entries[entry].amount, GCS_TOTAL);
    if (summary->next_entry == GHC_ENTRY_COUNT)
        gcs_send_mark(stream, GCS_EVENT_FINISHED);
}
