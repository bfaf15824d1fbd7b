// The shared memory through which one process's events reach the launcher.
//
// Any thread may write. A writer never waits: when the ring is full it counts the event as lost.
// The reader trusts nothing in the memory, and survives a writer killed at any instruction.
#ifndef GCS_RING_H
#define GCS_RING_H

#include <stdatomic.h>

#include "core/stream.h"

// Zeroed memory is an empty ring. Positions count bytes, and only grow.
struct gcs_ring_header {
    _Alignas(64) _Atomic uint64_t claimed; // by writers
    _Atomic uint64_t lost;
    _Atomic uint32_t calls;                 // for the reader; a futex
    _Alignas(64) _Atomic uint64_t released; // by the reader, and zeroed
};

enum { GCS_RING_DATA_OFFSET = 4096, GCS_RING_MIN_CAPACITY = 16384 };

// `capacity` is a power of two, and the memory is GCS_RING_DATA_OFFSET bytes longer.
struct gcs_ring {
    struct gcs_ring_header *header;
    size_t capacity;
};

// It calls the reader each time that there is a good deal more to read.
void gcs_ring_write(const struct gcs_ring *ring, const struct gcs_event *event);

// Wakes the reader, if it is listening for that. Keeps errno.
void gcs_ring_call_reader(const struct gcs_ring *ring);

struct gcs_ring_reader {
    struct gcs_ring ring;
    // Zeroes part of the memory. The launcher gives the pages back to the system, so that the ring
    // stays out of the program's resident set.
    void (*clear)(struct gcs_ring_reader *reader, size_t offset, size_t length);
    uint64_t position;
    uint64_t released;
    uint64_t lost; // as much of the header's count as has been passed on
};

// Sends on the finished records, and GCS_EVENT_LOST for any dropped or damaged. The `last` read
// also steps over records that will never be finished. Returns the bytes consumed.
size_t gcs_ring_read(struct gcs_ring_reader *reader, struct gcs_stream *stream, bool last);

#endif
