// Wakes the launcher when a ring's writer calls for it, so that a quiet ring need not be polled.
//
// The writer has no descriptor to write to. It wakes a futex in the ring, which works whatever user
// or namespace it has moved to. That cannot be polled, so a thread waits for it.
#ifndef SOURCE_BELL_H
#define SOURCE_BELL_H

#include "core/ring.h"

struct bell;

// Each call from now on adds to the eventfd `wake`. NULL if there is no thread to be had.
struct bell *bell_new(const struct gcs_ring *ring, int wake);

// Whether it has rung since this was last asked. `bell` may be NULL, here and below.
bool bell_has_rung(struct bell *bell);

// Call it before the ring is unmapped.
void bell_free(struct bell *bell);

#endif
