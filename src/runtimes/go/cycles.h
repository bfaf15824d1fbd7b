// Turns successive readings of a Go runtime into events.
#ifndef RUNTIMES_GO_CYCLES_H
#define RUNTIMES_GO_CYCLES_H

#include "core/stream.h"
#include "runtimes/go/layout.h"
#include "runtimes/go/words.h"

// Set `stream`, leave the rest zero, and call go_cycles_begin.
struct go_cycles {
    struct gcs_stream *stream;
    struct go_reading last;
    int64_t allocated, concurrent_cpu; // the runtime's totals, as far as they have been sent
    int64_t freed;                     // since watching began
    int64_t paused_until;
    int64_t largest_heap;
    int64_t second_pause;  // the latest that was measured
    int64_t longest_pause; // that was measured by itself
    int64_t longest_sum;   // of two that were not
    bool missed_sizes, has_split_sums;
};

// Counts from `baseline` on, or with NULL from the start of a program.
void go_cycles_begin(struct go_cycles *cycles, const struct go_reading *baseline);

// Sends the cycles that have ended since the last reading.
void go_cycles_advance(struct go_cycles *cycles, const struct go_reading *now);

// Sends the sizes of the last reading, with `cached` more bytes allocated than it shows.
void go_cycles_sample(struct go_cycles *cycles, int64_t cached);

#endif
