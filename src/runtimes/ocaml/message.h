// What the probe knows and OCaml's rings do not. Each is the subject of a GCS_EVENT_RAW.
#ifndef RUNTIMES_OCAML_MESSAGE_H
#define RUNTIMES_OCAML_MESSAGE_H

#include "core/event.h"

enum ocaml_message {
    // The file is ready, and its first item has this TIME. AMOUNT is 1 if
    // OCAML_STALLED will be sent.
    OCAML_STARTED,
    // The domain THREAD was off the CPU for ELAPSED, just before its item with this TIME.
    OCAML_STALLED,
    // The sizes that a forked child's first items will repeat from its parent.
    OCAML_INHERITED,
    // The sizes that the runtime itself has counted for the domain THREAD, in all.
    OCAML_COUNTED,
    // The runtime stops at TIME and CPU.
    OCAML_STOPPED,
};

// Where a message has its sizes, beside GCS_PROMOTED.
#define OCAML_MINOR_BYTES GCS_ALLOCATED
#define OCAML_MAJOR_BYTES GCS_AMOUNT

// In bytes. `major` includes `promoted`.
struct ocaml_sizes {
    int64_t minor, promoted, major;
};

#endif
