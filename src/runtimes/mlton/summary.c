#include "runtimes/mlton/summary.h"

void mlton_summary_clear(struct mlton_summary *summary) {
    *summary = (struct mlton_summary){0};
    for (enum mlton_kind kind = 0; kind < MLTON_KIND_COUNT; kind++)
        summary->rows[kind] = (struct mlton_row){GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN};
    for (int entry = 0; entry < MLTON_ENTRY_COUNT; entry++)
        summary->amounts[entry] = GCS_UNKNOWN;
}

bool mlton_summary_is_left_by(const struct mlton_summary *summary, const struct mlton_line *line) {
    return (line->entry == MLTON_HEADING ? 0 : line->entry) < summary->next_entry;
}

void mlton_summary_add(struct mlton_summary *summary, const struct mlton_line *line) {
    if (line->entry >= MLTON_ENTRY_COUNT)
        return;
    if (line->entry < MLTON_KIND_COUNT)
        summary->rows[line->entry] = line->row;
    summary->amounts[line->entry] = line->amount;
    summary->next_entry = line->entry + 1;
    summary->is_whole = line->is_last;
}

static void send_tally(struct gcs_stream *stream, enum mlton_kind kind, struct mlton_row row,
                       int64_t thread) {
    struct gcs_event event;
    mlton_init_event(&event, GCS_EVENT_TALLY, kind);
    gcs_event_set(&event, GCS_THREAD, thread);
    gcs_event_set(&event, GCS_AMOUNT, row.count);
    gcs_event_set(&event, GCS_CPU, row.cpu);
    mlton_set_survivors(&event, kind, row.bytes);
    gcs_send(stream, &event);
}

static void send_rows(const struct mlton_summary *summary,
                      const struct mlton_row seen[MLTON_KIND_COUNT], struct gcs_stream *stream) {
    int known = 0;
    for (enum mlton_kind kind = 0; kind <= MLTON_MINOR; kind++) {
        struct mlton_row row = summary->rows[kind];
        if (row.count < 0 && !seen)
            continue;
        known++;
        if (seen)
            row = (struct mlton_row){gcs_excess(row.count, seen[kind].count),
                                     row.count < 0 ? seen[kind].cpu : row.cpu,
                                     gcs_excess(row.bytes, seen[kind].bytes)};
        send_tally(stream, kind, row, GCS_UNKNOWN);
    }
    if (known > MLTON_MINOR)
        return;
    gcs_send_accuracy(stream, GCS_COLLECTIONS_COUNT, known > 0 ? GCS_LOWER_BOUND : GCS_ABSENT);
    gcs_send_accuracy(stream, GCS_BYTES_COPIED, GCS_LOWER_BOUND);
    if (known == 0 && summary->amounts[MLTON_GC_TIME] < 0)
        gcs_send_accuracy(stream, GCS_GC_CPU, GCS_ABSENT);
}

static void send_time(struct gcs_stream *stream, enum gcs_field field, int64_t time) {
    if (time < 0)
        return;
    gcs_send_figure(stream, field, time, GCS_TOTAL);
    gcs_send_accuracy(stream, field, GCS_COARSE);
}

void mlton_summary_send(const struct mlton_summary *summary,
                        const struct mlton_row seen[MLTON_KIND_COUNT], struct gcs_stream *stream) {
    const int64_t *amounts = summary->amounts;
    // The rows leave out resizing, and each time is cut down to whole milliseconds.
    gcs_send_accuracy(stream, GCS_GC_CPU, GCS_LOWER_BOUND);
    gcs_send_accuracy(stream, GCS_GC_ELAPSED, GCS_ABSENT);
    send_rows(summary, seen, stream);
    send_time(stream, GCS_TOTAL_CPU, amounts[MLTON_TOTAL_TIME]);
    send_time(stream, GCS_GC_CPU, amounts[MLTON_GC_TIME]);
    send_time(stream, GCS_PAUSES_TOTAL, amounts[MLTON_GC_TIME]);
    send_time(stream, GCS_PAUSES_MAX, amounts[MLTON_MAX_PAUSE]);
    gcs_send_figure(stream, GCS_BYTES_ALLOCATED, amounts[MLTON_ALLOCATED], GCS_TOTAL);
    if (amounts[MLTON_MAX_LIVE] > 0) // only a major collection measures it
        gcs_send_figure(stream, GCS_BYTES_MAX_LIVE, amounts[MLTON_MAX_LIVE], GCS_TOTAL);
    gcs_send_figure(stream, GCS_BYTES_MAX_HEAP, amounts[MLTON_MAX_HEAP], GCS_TOTAL);
    gcs_send_figure(stream, GCS_BYTES_MAX_STACK, amounts[MLTON_MAX_STACK], GCS_TOTAL);
    gcs_send_counter(stream, GCS_COUNTER_CARDS_MARKED, amounts[MLTON_CARDS_MARKED], GCS_TOTAL);
    gcs_send_counter(stream, GCS_COUNTER_BYTES_SCANNED, amounts[MLTON_SCANNED], GCS_TOTAL);
    gcs_send_counter(stream, GCS_COUNTER_BYTES_HASH_CONSED, amounts[MLTON_HASH_CONSED], GCS_TOTAL);
    if (summary->is_whole)
        gcs_send_mark(stream, GCS_EVENT_FINISHED);
}

void mpl_summary_send(const struct mlton_summary *summary, int64_t thread,
                      struct gcs_stream *stream) {
    const int64_t *amounts = summary->amounts;
    struct mlton_row local = summary->rows[MPL_LOCAL];
    if (local.count >= 0) {
        send_tally(stream, MPL_LOCAL, local, thread);
        gcs_send_thread_figure(stream, thread, GCS_GC_CPU,
                               gcs_excess(amounts[MLTON_GC_TIME], local.cpu));
        gcs_send_accuracy(stream, GCS_GC_CPU, GCS_COARSE);
        gcs_send_accuracy(stream, GCS_COLLECTIONS_COUNT, GCS_EXACT);
    }
    gcs_send_thread_figure(stream, thread, GCS_BYTES_ALLOCATED, amounts[MLTON_ALLOCATED]);
    gcs_send_thread_figure(stream, thread, GCS_BYTES_MAX_STACK, amounts[MLTON_MAX_STACK]);
    gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED, GCS_ESTIMATE); // it counts whole chunks
    // Every section repeats the time of the one thread that printed them.
    send_time(stream, GCS_TOTAL_CPU, amounts[MLTON_TOTAL_TIME]);
    if (thread > 0)
        gcs_send_accuracy(stream, GCS_TOTAL_CPU, GCS_LOWER_BOUND);
}

void mlton_withdraw_pauses(struct gcs_stream *stream) {
    static const enum gcs_field fields[] = {GCS_PAUSES_COUNT, GCS_PAUSES_TOTAL, GCS_GC_ELAPSED};
    gcs_send_accuracies(stream, fields, GCS_COUNT_OF(fields), GCS_ABSENT);
}
