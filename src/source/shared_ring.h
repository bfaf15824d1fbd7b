// A ring that a process has handed over, mapped for reading.
#ifndef SOURCE_SHARED_RING_H
#define SOURCE_SHARED_RING_H

#include "core/ring.h"

// All zeros is no ring.
struct shared_ring {
    struct gcs_ring_reader reader;
    int file;
};

// Closes `handed`. False unless it is sealed memory of a ring's size.
bool shared_ring_open(struct shared_ring *ring, int handed);
void shared_ring_close(struct shared_ring *ring);

static inline bool shared_ring_is_open(const struct shared_ring *ring) {
    return ring->reader.ring.header != NULL;
}

// Whether the writer's mapping has gone, by exit or by exec.
bool shared_ring_is_abandoned(const struct shared_ring *ring);

#endif
