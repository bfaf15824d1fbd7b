#include "source/log/piece.h"

#include "system/memory.h"

enum {
    STRIDE_MIN = 200,
    SAMPLES = 64,
    // A file that is out of order anywhere may be so in many places.
    CLOSER_SAMPLES = 4096,
};

static void find_ends(struct piece *piece) {
    struct stamper stamper = {.file = piece->file};
    piece->timed = !piece->file->format->binary &&
                   stamp_first(&stamper, piece->begin, piece->end, &piece->first) &&
                   stamp_last(&stamper, piece->begin, piece->end, &piece->last);
}

static struct piece *add_piece(struct pieces *pieces, struct piece piece) {
    pieces->list = make_room(pieces->list, &pieces->capacity, pieces->count, sizeof piece);
    pieces->list[pieces->count] = piece;
    return &pieces->list[pieces->count++];
}

// The lines after a record belong to it, and a heading to what follows.
static int64_t boundary(const struct log_file *file, const struct stamp *low,
                        const struct stamp *high) {
    struct stamper stamper = {.file = file};
    struct stamp line = {.end = low->end};
    while (line.end < high->begin)
        if ((line = stamp_line(&stamper, line.end)).opens_run)
            return line.begin;
    return high->begin;
}

static struct piece *cut_off(struct pieces *pieces, size_t index, const struct stamp *low,
                             const struct stamp *high) {
    struct piece *rest = add_piece(pieces, pieces->list[index]);
    pieces->list[index].end = rest->begin = boundary(rest->file, low, high);
    find_ends(&pieces->list[index]);
    return rest;
}

void pieces_cut(struct pieces *pieces, size_t index, const struct stamp *low,
                const struct stamp *high) {
    find_ends(cut_off(pieces, index, low, high));
}

static bool falls(const struct stamp *from, const struct stamp *to) {
    return to->key < from->key - STAMP_SLACK;
}

struct sampler {
    struct stamper stamper;
    const struct piece *whole;
    int64_t stride;
};

// Moves on to the next sample, of which the file's last line is the last.
static bool next_sample(struct sampler *sampler, struct stamp *sample) {
    const struct stamp *last = &sampler->whole->last;
    if (sample->begin >= last->begin)
        return false;
    int64_t offset = gcs_max(sample->end, sample->begin + sampler->stride);
    while (offset < last->begin &&
           !stamp_after(&sampler->stamper, offset, gcs_min(last->begin, offset + sampler->stride),
                        sample))
        offset += sampler->stride;
    if (offset >= last->begin)
        *sample = *last;
    return true;
}

static struct sampler sampler_of(const struct piece *whole, int64_t samples) {
    return (struct sampler){
        {.file = whole->file}, whole, gcs_max((whole->end - whole->begin) / samples, STRIDE_MIN)};
}

// Where processes or workers take turns, time falls at a turn and says nothing about the order.
static bool needs_cutting(const struct piece *whole) {
    struct sampler sampler = sampler_of(whole, SAMPLES);
    uint64_t writers[SAMPLES + 2] = {whole->first.writer};
    size_t writer_count = 1;
    bool fell = false;
    for (struct stamp before = whole->first, now = before; next_sample(&sampler, &now);
         before = now) {
        if (before.by_worker || now.by_worker)
            return false;
        fell |= falls(&before, &now);
        if (now.writer == before.writer || writer_count == GCS_COUNT_OF(writers))
            continue;
        for (size_t i = 0; i < writer_count; i++)
            if (writers[i] == now.writer)
                return false;
        writers[writer_count++] = now.writer;
    }
    return fell;
}

void pieces_add_file(struct pieces *pieces, struct log_file *file, size_t file_number) {
    struct piece whole = {
        .file = file, .begin = file->begin, .end = file->end, .file_number = file_number};
    find_ends(&whole);
    file->has_no_clock = !whole.timed;
    if (file->has_no_clock)
        find_ends(&whole);
    add_piece(pieces, whole);
    if (!whole.timed || !needs_cutting(&whole))
        return;
    struct sampler sampler = sampler_of(&whole, CLOSER_SAMPLES);
    for (struct stamp low = whole.first, now = low; next_sample(&sampler, &now); low = now)
        while (falls(&low, &now)) {
            struct stamp high = now;
            stamp_close_in(&sampler.stamper, &low, &high, low.key - STAMP_SLACK);
            cut_off(pieces, pieces->count - 1, &low, &high);
            low = high;
        }
    find_ends(&pieces->list[pieces->count - 1]);
}
