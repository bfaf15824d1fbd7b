#include "core/ring.h"

#include <errno.h>

#include "core/wire.h"

#ifdef __linux__
#include <sys/syscall.h>
#include <unistd.h>
#endif

// A record is a 32-bit label, then the encoded event, padded to four bytes. The label is zero,
// then the event's length, and only once the event is in place has RECORD_FINISHED as well.
enum { LABEL_SIZE = 4, RECORD_FINISHED = 1 << 30, LONGEST_STEP = 256 * 1024 };

static size_t record_size(size_t length) { return LABEL_SIZE + ((length + 3) & ~(size_t)3); }

static size_t ring_offset(const struct gcs_ring *ring, uint64_t position) {
    return GCS_RING_DATA_OFFSET + (size_t)(position & (ring->capacity - 1));
}

static void *ring_at(const struct gcs_ring *ring, uint64_t position) {
    return (unsigned char *)ring->header + ring_offset(ring, position);
}

static size_t length_before_wrap(const struct gcs_ring *ring, uint64_t position, size_t length) {
    size_t room = ring->capacity - (size_t)(position & (ring->capacity - 1));
    return length < room ? length : room;
}

// The reader is called for this much at a time, and releases as much.
static size_t step_of(const struct gcs_ring *ring) {
    return ring->capacity / 4 < LONGEST_STEP ? ring->capacity / 4 : LONGEST_STEP;
}

void gcs_ring_call_reader(const struct gcs_ring *ring) {
    ring->header->calls++;
#ifdef __linux__
    // musl has no <linux/futex.h>.
    enum { WAKE = 1, WAITERS = 1 };
    int error = errno;
    syscall(SYS_futex, &ring->header->calls, WAKE, WAITERS);
    errno = error;
#endif
}

void gcs_ring_write(const struct gcs_ring *ring, const struct gcs_event *event) {
    unsigned char bytes[GCS_WIRE_MAX];
    size_t length = gcs_wire_encode(bytes, event);
    size_t size = record_size(length);
    struct gcs_ring_header *header = ring->header;

    uint64_t position = atomic_load_explicit(&header->claimed, memory_order_relaxed);
    do {
        uint64_t released = atomic_load_explicit(&header->released, memory_order_acquire);
        if (position + size > released + ring->capacity) {
            atomic_fetch_add_explicit(&header->lost, 1, memory_order_relaxed);
            return;
        }
    } while (!atomic_compare_exchange_weak(&header->claimed, &position, position + size));

    _Atomic uint32_t *label = ring_at(ring, position);
    atomic_store_explicit(label, (uint32_t)length, memory_order_relaxed);
    // A kill must not find the event's bytes stored before their length.
    atomic_signal_fence(memory_order_seq_cst);
    size_t first = length_before_wrap(ring, position + LABEL_SIZE, length);
    memcpy(ring_at(ring, position + LABEL_SIZE), bytes, first);
    memcpy(ring_at(ring, 0), bytes + first, length - first);
    atomic_store_explicit(label, (uint32_t)length | RECORD_FINISHED, memory_order_release);
    if ((position ^ (position + size)) >= step_of(ring))
        gcs_ring_call_reader(ring);
}

static bool deliver_record(const struct gcs_ring *ring, uint64_t position, size_t length,
                           struct gcs_stream *stream) {
    // The copy keeps the bytes from changing while they are decoded.
    unsigned char bytes[GCS_WIRE_MAX];
    size_t first = length_before_wrap(ring, position, length);
    memcpy(bytes, ring_at(ring, position), first);
    memcpy(bytes + first, ring_at(ring, 0), length - first);
    struct gcs_event event;
    // Only the reader may say when the stream is over.
    if (!gcs_wire_decode(&event, bytes, length) || event.type == GCS_EVENT_CLOSE)
        return false;
    gcs_send(stream, &event);
    return true;
}

static void release_consumed(struct gcs_ring_reader *reader) {
    size_t step = step_of(&reader->ring);
    while (reader->position - reader->released >= step) {
        reader->clear(reader, ring_offset(&reader->ring, reader->released), step);
        reader->released += step;
        atomic_store_explicit(&reader->ring.header->released, reader->released,
                              memory_order_release);
    }
}

size_t gcs_ring_read(struct gcs_ring_reader *reader, struct gcs_stream *stream, bool last) {
    const struct gcs_ring *ring = &reader->ring;
    uint64_t start = reader->position;
    uint64_t end = atomic_load_explicit(&ring->header->claimed, memory_order_acquire);
    if (end > reader->released + ring->capacity)
        end = reader->released + ring->capacity;

    int64_t lost = 0;
    bool in_gap = false;
    while (reader->position < end) {
        _Atomic uint32_t *label = ring_at(ring, reader->position);
        uint32_t word = atomic_load_explicit(label, memory_order_acquire);
        bool finished = word & RECORD_FINISHED;
        if (!finished && !last)
            break;
        size_t length = word & ~(uint32_t)RECORD_FINISHED;
        if (length == 0 || length > GCS_WIRE_MAX) {
            // A claim that was never labelled is all zeros, up to the next record.
            lost += !in_gap;
            in_gap = true;
            reader->position += LABEL_SIZE;
            continue;
        }
        in_gap = false;
        lost += !finished || !deliver_record(ring, reader->position + LABEL_SIZE, length, stream);
        reader->position += record_size(length);
    }
    release_consumed(reader);

    uint64_t dropped = atomic_load_explicit(&ring->header->lost, memory_order_relaxed);
    if (dropped > reader->lost && dropped <= INT64_MAX) {
        lost = gcs_add(lost, (int64_t)(dropped - reader->lost));
        reader->lost = dropped;
    }
    if (lost > 0)
        gcs_send_amount(stream, GCS_EVENT_LOST, lost);
    return (size_t)(reader->position - start);
}
