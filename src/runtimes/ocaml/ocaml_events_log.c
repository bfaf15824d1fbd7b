// A saved events file. Its rings lie one after another and are mostly holes, so the parts in use
// are kept as they pass, and merged at the end.
#include <stdlib.h>

#include "runtimes/log_format.h"
#include "runtimes/ocaml/rings.h"
#include "system/memory.h"

struct part {
    char *bytes;
    size_t length, capacity;
};

struct saved_file {
    struct ocaml_file file;
    struct log_input *input;
    uint64_t offset; // of the next byte to be fed
    struct ocaml_file_header header;
    struct part start;  // the header and the rings' bounds
    struct part *rings; // once all of `start` has come
};

static bool recognise(struct gcs_text sample) {
    struct ocaml_file_header header;
    if (sample.length < sizeof header)
        return false;
    memcpy(&header, sample.bytes, sizeof header);
    return ocaml_header_is_valid(&header);
}

static bool read_kept(struct ocaml_file *file, uint64_t offset, void *buffer, size_t length) {
    const struct saved_file *saved = (struct saved_file *)file;
    const struct part *part = &saved->start;
    if (offset >= saved->header.rings_offset) {
        offset -= saved->header.rings_offset;
        part = &saved->rings[offset / saved->header.ring_bytes];
        offset %= saved->header.ring_bytes;
    }
    if (offset + length > part->length)
        return false;
    memcpy(buffer, part->bytes + offset, length);
    return true;
}

static void *start(struct log_input *input) {
    struct saved_file *saved = allocate(1, sizeof *saved);
    saved->file.read = read_kept;
    saved->input = input;
    return saved;
}

// Adds to a part that is to have `wanted` bytes, and returns how many it took.
static size_t keep(struct part *part, uint64_t wanted, const char *bytes, size_t length) {
    length = wanted - part->length < length ? wanted - part->length : length;
    if (length == 0)
        return 0;
    while (part->capacity < part->length + length)
        part->bytes = make_room(part->bytes, &part->capacity, part->capacity, 1);
    memcpy(part->bytes + part->length, bytes, length);
    part->length += length;
    return length;
}

static size_t take_header(struct saved_file *saved, const char *bytes, size_t length) {
    size_t taken = keep(&saved->start, sizeof saved->header, bytes, length);
    if (saved->start.length == sizeof saved->header) {
        memcpy(&saved->header, saved->start.bytes, sizeof saved->header);
        if (!ocaml_header_is_valid(&saved->header))
            fail(saved->input->problem, "its header is not that of OCaml's runtime events");
    }
    return taken;
}

static size_t take_bounds(struct saved_file *saved, const char *bytes, size_t length) {
    size_t taken = keep(&saved->start, saved->header.rings_offset, bytes, length);
    if (saved->start.length == saved->header.rings_offset)
        saved->rings = allocate(saved->header.domains, sizeof *saved->rings);
    return taken;
}

static size_t take_ring(struct saved_file *saved, const char *bytes, size_t length) {
    const struct ocaml_file_header *header = &saved->header;
    uint64_t domain = (saved->offset - header->rings_offset) / header->ring_bytes;
    if (domain >= header->domains)
        return length;
    struct ocaml_ring_bounds bounds;
    memcpy(&bounds, saved->start.bytes + header->bounds_offset + domain * sizeof bounds,
           sizeof bounds);
    uint64_t used =
        bounds.tail < header->ring_words ? bounds.tail * OCAML_WORD : header->ring_bytes;
    keep(&saved->rings[domain], used, bytes, length);
    uint64_t rest = header->rings_offset + (domain + 1) * header->ring_bytes - saved->offset;
    return rest < length ? rest : length;
}

static void feed(void *decoder, const char *begin, const char *end) {
    struct saved_file *saved = decoder;
    while (begin < end && !has_failed(saved->input->problem)) {
        size_t length = (size_t)(end - begin);
        size_t taken = saved->offset < sizeof saved->header ? take_header(saved, begin, length)
                       : !saved->rings                      ? take_bounds(saved, begin, length)
                                                            : take_ring(saved, begin, length);
        saved->offset += taken;
        begin += taken;
    }
}

static void decode(struct saved_file *saved) {
    struct gcs_sink *sink = saved->input->sink;
    struct gcs_stream *stream = sink->open(sink);
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, GCS_TEXT("ocaml"));
    struct ocaml_decoder *decoder = ocaml_decoder_new(stream, sink->wants_spans);
    struct ocaml_rings *rings = ocaml_rings_open(&saved->file, decoder);
    ocaml_rings_read(rings);
    ocaml_rings_close(rings);
    ocaml_decoder_finish(decoder);
    gcs_send_mark(stream, GCS_EVENT_CLOSE);
}

static void finish(void *decoder) {
    struct saved_file *saved = decoder;
    if (saved->rings)
        decode(saved);
    else
        fail(saved->input->problem, "it ends before the first of its event rings");
    for (size_t domain = 0; saved->rings && domain < saved->header.domains; domain++)
        free(saved->rings[domain].bytes);
    free(saved->rings);
    free(saved->start.bytes);
    free(saved);
}

const struct log_format ocaml_events_log = {
    .title = "OCaml runtime events",
    .binary = true,
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
