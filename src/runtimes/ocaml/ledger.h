// What one domain has allocated. OCaml 4 and 5 are both reported through this.
#ifndef RUNTIMES_OCAML_LEDGER_H
#define RUNTIMES_OCAML_LEDGER_H

#include "core/stream.h"
#include "runtimes/ocaml/message.h"

struct ocaml_ledger {
    struct ocaml_sizes total;
    struct ocaml_sizes on_events;  // as much of `total` as ocaml_ledger_put has given out
    struct ocaml_sizes in_figures; // likewise, ocaml_ledger_send
};

// Gives an event the ALLOCATED and PROMOTED that no event has had yet.
void ocaml_ledger_put(struct ocaml_ledger *ledger, struct gcs_event *event);

// Sends the growth of each heap's allocation. `thread` may be GCS_UNKNOWN.
void ocaml_ledger_send(struct ocaml_ledger *ledger, struct gcs_stream *stream, int64_t thread);

// Sends all that is left.
void ocaml_ledger_close(struct ocaml_ledger *ledger, struct gcs_stream *stream, int64_t thread);

// Declares the kinds, and the figures that are known to start at zero.
void ocaml_describe_collector(struct gcs_stream *stream);

void ocaml_label_allocation(struct gcs_stream *stream, enum gcs_accuracy accuracy);

#endif
