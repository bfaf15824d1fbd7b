#include "runtimes/ocaml/ledger.h"

static int64_t allocated_by(const struct ocaml_sizes *sizes) {
    return gcs_add(sizes->minor, gcs_excess(sizes->major, sizes->promoted));
}

void ocaml_ledger_put(struct ocaml_ledger *ledger, struct gcs_event *event) {
    gcs_event_set(event, GCS_ALLOCATED,
                  gcs_excess(allocated_by(&ledger->total), allocated_by(&ledger->on_events)));
    gcs_event_set(event, GCS_PROMOTED,
                  gcs_excess(ledger->total.promoted, ledger->on_events.promoted));
    ledger->on_events = ledger->total;
}

void ocaml_ledger_send(struct ocaml_ledger *ledger, struct gcs_stream *stream, int64_t thread) {
    gcs_send_thread_figure(stream, thread, GCS_BYTES_ALLOCATED_MINOR,
                           gcs_excess(ledger->total.minor, ledger->in_figures.minor));
    gcs_send_thread_figure(stream, thread, GCS_BYTES_ALLOCATED_MAJOR,
                           gcs_excess(ledger->total.major, ledger->in_figures.major));
    ledger->in_figures = ledger->total;
}

void ocaml_ledger_close(struct ocaml_ledger *ledger, struct gcs_stream *stream, int64_t thread) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_THREAD, thread);
    ocaml_ledger_put(ledger, &event);
    gcs_send(stream, &event);
    ocaml_ledger_send(ledger, stream, thread);
}

void ocaml_describe_collector(struct gcs_stream *stream) {
    gcs_send_kind(stream, "minor", 0);
    gcs_send_kind(stream, "major", GCS_MAJOR);
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    gcs_send_figure(stream, GCS_COLLECTIONS_COMPACTIONS, 0, 0);
    ocaml_label_allocation(stream, GCS_LOWER_BOUND);
}

void ocaml_label_allocation(struct gcs_stream *stream, enum gcs_accuracy accuracy) {
    gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED, accuracy);
    gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED_MINOR, accuracy);
    gcs_send_accuracy(stream, GCS_BYTES_ALLOCATED_MAJOR, accuracy);
}
