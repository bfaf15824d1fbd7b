// A summary that one thread adds to while another empties it. The writer never waits.
//
// There are two pages. The reader turns the page between two of the writer's entries, and then has
// the old one to itself.
#ifndef GCS_LEDGER_H
#define GCS_LEDGER_H

#include <stdatomic.h>

#include "core/process.h"

// All zeros is empty.
struct gcs_ledger {
    _Atomic unsigned state;
    struct gcs_summary pages[2];
};

void gcs_ledger_add(struct gcs_ledger *ledger, const struct gcs_event *event);

// Moves what was added into the process, as the events of `thread`. One reader at a time.
void gcs_ledger_drain(struct gcs_ledger *ledger, struct gcs_process *process, int64_t thread);

// For a forked child, where the writer may have vanished in the middle of an entry.
void gcs_ledger_clear(struct gcs_ledger *ledger);

#endif
