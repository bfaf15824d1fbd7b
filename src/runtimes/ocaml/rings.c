#include "runtimes/ocaml/rings.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "system/memory.h"

enum {
    FORMAT_VERSION = 1,
    RING_WORDS_MAX = 1 << 28,
    BATCH_WORDS = 8192,
    // A loss is known in words. No item of the collector's is longer than this.
    WORDS_PER_ITEM = 3,
};

struct cursor {
    unsigned domain;
    uint64_t position; // of the next item
    uint64_t limit;    // the tail, when this reading began
    uint64_t *batch;   // a copy of the words from `batch_start` to `batch_end`
    uint64_t batch_start, batch_end;
    struct ocaml_item item; // the next one to be decoded
};

struct ocaml_rings {
    struct ocaml_file *file;
    struct ocaml_decoder *decoder;
    struct ocaml_file_header header;
    struct ocaml_ring_bounds *bounds;
    struct cursor *cursors;
    struct cursor **queue; // a heap of the cursors that have an item, the earliest first
    size_t queued;
    bool broken;
};

bool ocaml_header_is_valid(const struct ocaml_file_header *header) {
    uint64_t words = header->ring_words;
    return header->version == FORMAT_VERSION && header->domains >= 1 &&
           header->domains <= OCAML_DOMAINS_MAX &&
           header->bounds_size == sizeof(struct ocaml_ring_bounds) && words >= 1 &&
           words <= RING_WORDS_MAX && (words & (words - 1)) == 0 &&
           header->ring_bytes == words * OCAML_WORD && header->bounds_offset == sizeof *header &&
           header->rings_offset == sizeof *header + header->domains * header->bounds_size;
}

struct ocaml_rings *ocaml_rings_open(struct ocaml_file *file, struct ocaml_decoder *decoder) {
    struct ocaml_file_header header;
    if (!file->read(file, 0, &header, sizeof header) || !ocaml_header_is_valid(&header))
        return NULL;
    struct ocaml_rings *rings = allocate(1, sizeof *rings);
    *rings = (struct ocaml_rings){.file = file,
                                  .decoder = decoder,
                                  .header = header,
                                  .bounds = allocate(header.domains, sizeof *rings->bounds),
                                  .cursors = allocate(header.domains, sizeof *rings->cursors),
                                  .queue = allocate(header.domains, sizeof(struct cursor *))};
    for (unsigned domain = 0; domain < header.domains; domain++)
        rings->cursors[domain].domain = domain;
    return rings;
}

void ocaml_rings_close(struct ocaml_rings *rings) {
    if (!rings)
        return;
    for (size_t domain = 0; domain < rings->header.domains; domain++)
        free(rings->cursors[domain].batch);
    free(rings->bounds);
    free(rings->cursors);
    free(rings->queue);
    free(rings);
}

uint64_t ocaml_rings_capacity(const struct ocaml_rings *rings) { return rings->header.ring_bytes; }

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

// The order of the reads matters: the tail, then the items, then the head.
static bool read_in_order(struct ocaml_rings *rings, uint64_t offset, void *buffer, size_t length) {
    bool whole = rings->file->read(rings->file, offset, buffer, length);
    atomic_thread_fence(memory_order_acquire);
    return whole;
}

static bool read_bounds(struct ocaml_rings *rings, size_t first, size_t count) {
    return read_in_order(rings, rings->header.bounds_offset + first * sizeof *rings->bounds,
                         &rings->bounds[first], count * sizeof *rings->bounds);
}

static void lose_up_to(struct ocaml_rings *rings, struct cursor *cursor, uint64_t position) {
    if (position <= cursor->position)
        return;
    ocaml_decode_loss(rings->decoder, cursor->domain,
                      (int64_t)((position - cursor->position - 1) / WORDS_PER_ITEM + 1));
    cursor->position = position;
}

// Copies words out, and then gives up any that the writer may have overwritten meanwhile.
static bool read_batch(struct ocaml_rings *rings, struct cursor *cursor) {
    const struct ocaml_file_header *header = &rings->header;
    uint64_t room = least(BATCH_WORDS, header->ring_words);
    uint64_t index = cursor->position & (header->ring_words - 1);
    uint64_t count =
        least(room, least(cursor->limit - cursor->position, header->ring_words - index));
    if (!cursor->batch)
        cursor->batch = allocate(room, OCAML_WORD);
    uint64_t ring = header->rings_offset + cursor->domain * header->ring_bytes;
    if (!read_in_order(rings, ring + index * OCAML_WORD, cursor->batch, count * OCAML_WORD) ||
        !read_bounds(rings, cursor->domain, 1))
        return false;
    cursor->batch_start = cursor->position;
    cursor->batch_end = cursor->position + count;
    lose_up_to(rings, cursor, rings->bounds[cursor->domain].head);
    return true;
}

// An item starts with a word of 10 bits of length, 1 for a user's event, 4 of type and 13 of id.
// False for padding and for a user's event.
static bool unpack(struct ocaml_item *item, const uint64_t *words, uint64_t length) {
    item->type = words[0] >> 49 & 0x1f;
    if (length < 2 || item->type < OCAML_LIFECYCLE || item->type > OCAML_COUNTER)
        return false;
    item->id = words[0] >> 36 & 0x1fff;
    item->time = (int64_t)(words[1] & INT64_MAX);
    item->value = length > 2 ? (int64_t)(words[2] & INT64_MAX) : 0;
    return true;
}

// False if the cursor has no more items.
static inline bool advance(struct ocaml_rings *rings, struct cursor *cursor) {
    while (cursor->position < cursor->limit) {
        if (cursor->position < cursor->batch_end) {
            const uint64_t *words = &cursor->batch[cursor->position - cursor->batch_start];
            uint64_t length = words[0] >> 54;
            if (length > 0 && length <= cursor->batch_end - cursor->position) {
                cursor->position += length;
                if (unpack(&cursor->item, words, length))
                    return true;
                continue;
            }
            // A sound item fits in a batch that starts with it.
            if (cursor->position == cursor->batch_start)
                break;
        }
        if (!read_batch(rings, cursor))
            break;
    }
    lose_up_to(rings, cursor, cursor->limit);
    return false;
}

static void sift_down(struct ocaml_rings *rings, size_t at) {
    struct cursor **queue = rings->queue;
    for (size_t child; (child = 2 * at + 1) < rings->queued; at = child) {
        child += child + 1 < rings->queued && queue[child + 1]->item.time < queue[child]->item.time;
        if (queue[at]->item.time <= queue[child]->item.time)
            return;
        struct cursor *later = queue[at];
        queue[at] = queue[child];
        queue[child] = later;
    }
}

// A file that was cut short, or started afresh by an exec, has nothing more of this run.
static bool are_bounds_sound(struct ocaml_rings *rings) {
    if (!read_bounds(rings, 0, rings->header.domains))
        return false;
    for (size_t domain = 0; domain < rings->header.domains; domain++)
        if (rings->bounds[domain].tail < rings->cursors[domain].limit)
            return false;
    return true;
}

void ocaml_rings_skip(struct ocaml_rings *rings) {
    if (!are_bounds_sound(rings))
        return;
    for (size_t domain = 0; domain < rings->header.domains; domain++)
        rings->cursors[domain].position = rings->bounds[domain].tail;
}

// Returns the words that the fullest ring has.
static uint64_t fill_queue(struct ocaml_rings *rings) {
    uint64_t most = 0;
    for (size_t domain = 0; domain < rings->header.domains; domain++) {
        struct cursor *cursor = &rings->cursors[domain];
        cursor->limit = rings->bounds[domain].tail;
        if (cursor->position >= cursor->limit)
            continue;
        uint64_t words = least(cursor->limit - cursor->position, rings->header.ring_words);
        most = words > most ? words : most;
        lose_up_to(rings, cursor, rings->bounds[domain].head);
        if (cursor->position < cursor->limit - words)
            lose_up_to(rings, cursor, cursor->limit);
        if (advance(rings, cursor))
            rings->queue[rings->queued++] = cursor;
    }
    for (size_t at = rings->queued / 2; at-- > 0;)
        sift_down(rings, at);
    return most;
}

uint64_t ocaml_rings_read(struct ocaml_rings *rings) {
    if (rings->broken)
        return 0;
    if (!are_bounds_sound(rings)) {
        rings->broken = true;
        ocaml_decode_loss(rings->decoder, 0, 1);
        return 0;
    }
    uint64_t most = fill_queue(rings);
    while (rings->queued > 0) {
        struct cursor *earliest = rings->queue[0];
        ocaml_decode_item(rings->decoder, earliest->domain, &earliest->item);
        if (!advance(rings, earliest))
            rings->queue[0] = rings->queue[--rings->queued];
        sift_down(rings, 0);
    }
    ocaml_decoder_flush(rings->decoder);
    return most * OCAML_WORD;
}
