// Finds and reads the Go runtime's private figures. They have no symbols in a stripped program, so
// each structure is known by the relations that must hold between its fields.
#ifndef RUNTIMES_GO_LAYOUT_H
#define RUNTIMES_GO_LAYOUT_H

#include "runtimes/go/remote.h"

enum {
    GO_OLDEST_RELEASE = 8,
    GO_RELEASE_WITH_PACER = 19, // from which on the pacer counts the bytes allocated
    GO_RELEASE_WITH_CPU = 20,
    GO_CYCLES_KEPT = 256,
};

// Set the first two. An address is 0 until it is found.
struct go_layout {
    int release;
    int64_t process_start;
    uint64_t pacer;   // in runtime.gcController
    uint64_t history; // in runtime.memstats; nothing marks it until a cycle has ended
    uint64_t phases;  // in runtime.work; likewise
};

// The figures at one moment. One that this release does not keep is GCS_UNKNOWN.
struct go_reading {
    int64_t allocated, freed, heap, mapped;
    int64_t cycles, forced, paused, concurrent_cpu;
    // When the first pause began and ended, then the second, each in the latest cycle to get there.
    int64_t stopped_first, resumed_first, stopped_second, resumed_second;
    int64_t heap_before, marked; // around the latest second pause
    // Cycle n is at (n - 1) % GO_CYCLES_KEPT.
    int64_t pause_sums[GO_CYCLES_KEPT], unix_ends[GO_CYCLES_KEPT];
};

enum go_outcome {
    GO_READ,
    GO_CHANGING, // a cycle was being written down, and may be half in the reading
    GO_NOT_FOUND,
    GO_GONE,
};

// Looks for whatever should be there by now and has not been found, and reads it all.
enum go_outcome go_layout_read(struct go_layout *layout, const struct go_remote *remote,
                               struct go_reading *reading);

#endif
