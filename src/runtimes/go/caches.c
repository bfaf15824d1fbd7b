#include "runtimes/go/caches.h"

#include "core/event.h"

// Fields have come and gone in front of the ones wanted, so each is looked for over a few words.
enum {
    PROCESSORS_MAX = 4096,
    PROCESSOR_WORDS = 12, // p: id and status first, mcache among the rest
    CACHE_WORD_MIN = 6,
    CACHE_HEAD_WORDS = 10, // mcache: a few counters, then a span for each class
    SPAN_CLASSES = 136,
    SPAN_WORDS = 20,
    SPAN_COUNTS_MIN = 9,
};

// mspan, in bytes from sweepgen.
enum { RECIPROCAL = 4, COUNT = 8, CLASS = 10, COUNT_BEFORE = 14, ELEMENT_SIZE = 16 };

enum { ARRAY, LENGTH, CAPACITY, SLICE_WORDS };

static bool is_variable(const struct go_remote *remote, uint64_t address) {
    for (size_t i = 0; i < GCS_COUNT_OF(remote->variables); i++)
        if (address - remote->variables[i].address < remote->variables[i].size)
            return true;
    return false;
}

// The first two classes are of large objects, so they always hold the runtime's one empty span.
static bool read_spans(const struct go_remote *remote, uint64_t processors, uint64_t id,
                       uint64_t spans[SPAN_CLASSES]) {
    uint64_t address = 0;
    uint64_t processor[PROCESSOR_WORDS];
    if (!go_remote_read(remote, processors + id * GO_WORD, &address, 1) ||
        !go_remote_read(remote, address, processor, PROCESSOR_WORDS) ||
        go_field(processor, 0, 4) != id)
        return false;
    for (size_t field = CACHE_WORD_MIN; field < PROCESSOR_WORDS; field++) {
        uint64_t head[CACHE_HEAD_WORDS];
        if (is_variable(remote, processor[field]) ||
            !go_remote_read(remote, processor[field], head, CACHE_HEAD_WORDS))
            continue;
        for (size_t at = 0; at + 1 < CACHE_HEAD_WORDS; at++)
            if (head[at] == head[at + 1] && is_variable(remote, head[at]))
                return go_remote_read(remote, processor[field] + at * GO_WORD, spans, SPAN_CLASSES);
    }
    return false;
}

// A span keeps the reciprocal of its objects' size, which tells where its counts are.
static int64_t allocated_from_span(const struct go_remote *remote, uint64_t address, size_t class) {
    uint64_t span[SPAN_WORDS];
    if (!go_remote_read(remote, address, span, SPAN_WORDS))
        return GCS_UNKNOWN;
    for (size_t at = SPAN_COUNTS_MIN * GO_WORD; at + ELEMENT_SIZE < sizeof span; at += GO_WORD) {
        uint64_t size = go_field(span, at + ELEMENT_SIZE, 8);
        if (size > 0 && size <= UINT32_MAX && go_field(span, at + CLASS, 1) == class &&
            go_field(span, at + RECIPROCAL, 4) == UINT32_MAX / size + 1)
            return (int64_t)size * gcs_excess((int64_t)go_field(span, at + COUNT, 2),
                                              (int64_t)go_field(span, at + COUNT_BEFORE, 2));
    }
    return GCS_UNKNOWN;
}

// runtime.allp
static bool is_processor_list(const uint64_t *slice, const void *remote) {
    uint64_t spans[SPAN_CLASSES];
    return slice[LENGTH] > 0 && slice[LENGTH] <= slice[CAPACITY] &&
           slice[CAPACITY] <= PROCESSORS_MAX && slice[ARRAY] > UINT32_MAX &&
           slice[ARRAY] % GO_WORD == 0 && read_spans(remote, slice[ARRAY], 0, spans) &&
           read_spans(remote, slice[ARRAY], slice[LENGTH] - 1, spans);
}

int64_t go_cached_allocation(const struct go_remote *remote) {
    uint64_t slice[SLICE_WORDS];
    uint64_t list = go_remote_find(remote, SLICE_WORDS, is_processor_list, remote);
    if (!list || !go_remote_read(remote, list, slice, SLICE_WORDS))
        return GCS_UNKNOWN;
    int64_t total = 0;
    for (uint64_t id = 0; id < slice[LENGTH] && id < PROCESSORS_MAX; id++) {
        uint64_t spans[SPAN_CLASSES];
        if (!read_spans(remote, slice[ARRAY], id, spans))
            return GCS_UNKNOWN;
        for (size_t class = 0; class < SPAN_CLASSES; class ++) {
            int64_t bytes =
                spans[class] == spans[0] ? 0 : allocated_from_span(remote, spans[class], class);
            if (bytes < 0)
                return GCS_UNKNOWN;
            total = gcs_add(total, bytes);
        }
    }
    return total;
}
