#include "runtimes/dotnet/nettrace.h"

#include <stdlib.h>

#include "core/clock.h"
#include "core/field.h"
#include "system/memory.h"

#define SIGNATURE NETTRACE_MAGIC "\x14\0\0\0!FastSerialization.1"

// The runtime writes blocks of 100 KB, and has a few hundred types of event.
enum { BLOCK_SIZE_MAX = 16 << 20, EVENT_TYPES_MAX = 1 << 16, TYPE_NAME_MAX = 64 };
enum { FEED_STEP = 1 << 16, TRACE_OBJECT_SIZE = 48, NEWEST_READER_VERSION = 4 };
enum { TAG_NULL = 1, TAG_BEGIN = 5, TAG_END = 6 };

// Which fields an event's header has. The rest are as in the event before.
enum {
    HAS_TYPE = 1 << 0,
    HAS_WRITER = 1 << 1,
    HAS_THREAD = 1 << 2,
    HAS_STACK = 1 << 3,
    HAS_ACTIVITY = 1 << 4,
    HAS_RELATED_ACTIVITY = 1 << 5,
    IS_SORTED = 1 << 6,
    HAS_PAYLOAD_SIZE = 1 << 7,
};

enum { WRITER_FIELD_COUNT = 3 }; // a sequence number, a thread and a processor

struct event_header {
    uint64_t flags, type, thread, ticks, payload_size;
};

struct event_type {
    uint16_t id; // 0 if it is not the runtime's
    bool has_gc_keyword;
};

struct nettrace {
    struct nettrace_listener *listener;
    struct problem *problem;
    uint8_t *pending; // the start of an object that is not all here yet
    size_t pending_length, pending_capacity;
    uint64_t offset; // in the file, of the next object
    uint64_t ticks_per_second;
    bool ended;
    struct event_type types[EVENT_TYPES_MAX];
};

struct nettrace *nettrace_new(struct nettrace_listener *listener, struct problem *problem) {
    struct nettrace *trace = allocate(1, sizeof *trace);
    trace->listener = listener;
    trace->problem = problem;
    return trace;
}

void nettrace_free(struct nettrace *trace) {
    free(trace->pending);
    free(trace);
}

bool nettrace_has_ended(const struct nettrace *trace) { return trace->ended; }

static bool damaged(struct nettrace *trace) {
    return fail(trace->problem, "the trace is damaged after byte %llu",
                (unsigned long long)trace->offset);
}

static bool holds(struct cursor bytes, struct gcs_text text) {
    return gcs_text_equal((struct gcs_text){(const char *)bytes.at, cursor_left(&bytes)}, text);
}

static int64_t time_of(const struct nettrace *trace, uint64_t ticks) {
    uint64_t rate = trace->ticks_per_second;
    if (rate == GCS_SECOND)
        return (int64_t)(ticks & INT64_MAX);
    uint64_t seconds = ticks / rate;
    return seconds >= INT64_MAX / GCS_SECOND
               ? INT64_MAX
               : (int64_t)seconds * GCS_SECOND +
                     (int64_t)((double)(ticks % rate) * 1e9 / (double)rate);
}

static int64_t read_calendar(struct cursor *in) {
    struct tm date = {.tm_year = (int)cursor_integer(in, 2) - 1900};
    date.tm_mon = (int)cursor_integer(in, 2) - 1;
    int *const rest[] = {&date.tm_wday, &date.tm_mday, &date.tm_hour, &date.tm_min, &date.tm_sec};
    for (size_t i = 0; i < GCS_COUNT_OF(rest); i++)
        *rest[i] = (int)cursor_integer(in, 2);
    int64_t milliseconds = (int64_t)timegm(&date) * 1000 + (int64_t)cursor_integer(in, 2);
    return milliseconds >= 0 && milliseconds < INT64_MAX / GCS_MILLISECOND
               ? milliseconds * GCS_MILLISECOND
               : -1;
}

static bool read_trace_object(struct nettrace *trace, struct cursor in) {
    struct nettrace_header header = {.unix_time = read_calendar(&in)};
    uint64_t ticks = cursor_integer(&in, 8);
    uint64_t rate = cursor_integer(&in, 8);
    header.pointer_size = cursor_integer(&in, 4);
    header.pid = (int64_t)cursor_integer(&in, 4);
    if (trace->ticks_per_second || !rate || (header.pointer_size != 4 && header.pointer_size != 8))
        return damaged(trace);
    trace->ticks_per_second = rate;
    header.time = time_of(trace, ticks);
    trace->listener->header(trace->listener, &header);
    return true;
}

static void read_event_header(struct cursor *in, struct event_header *header) {
    uint64_t flags = header->flags = cursor_integer(in, 1);
    if (flags & HAS_TYPE)
        header->type = cursor_varint(in);
    for (int i = 0; (flags & HAS_WRITER) && i < WRITER_FIELD_COUNT; i++)
        cursor_varint(in);
    if (flags & HAS_THREAD)
        header->thread = cursor_varint(in);
    if (flags & HAS_STACK)
        cursor_varint(in);
    header->ticks += cursor_varint(in);
    cursor_take(in, (flags & HAS_ACTIVITY ? 16U : 0U) + (flags & HAS_RELATED_ACTIVITY ? 16U : 0U));
    if (flags & HAS_PAYLOAD_SIZE)
        header->payload_size = cursor_varint(in);
}

static bool define_event_type(struct nettrace *trace, const struct event_header *header,
                              struct cursor in) {
    (void)header;
    uint64_t number = cursor_integer(&in, 4);
    bool is_runtimes = cursor_string_is(&in, NETTRACE_RUNTIME_PROVIDER);
    uint64_t id = cursor_integer(&in, 4);
    cursor_string_is(&in, "");
    uint64_t keywords = cursor_integer(&in, 8);
    if (in.overrun)
        return damaged(trace);
    if (number >= EVENT_TYPES_MAX)
        return fail(trace->problem, "the trace has more than %d types of event", EVENT_TYPES_MAX);
    trace->types[number] = (struct event_type){is_runtimes && id <= UINT16_MAX ? (uint16_t)id : 0,
                                               keywords & NETTRACE_GC_KEYWORD};
    return true;
}

static bool pass_on_event(struct nettrace *trace, const struct event_header *header,
                          struct cursor payload) {
    if (header->type >= EVENT_TYPES_MAX)
        return damaged(trace);
    struct event_type type = trace->types[header->type];
    struct nettrace_event event = {time_of(trace, header->ticks), header->thread, type.id,
                                   type.has_gc_keyword, payload};
    if (type.id != 0)
        trace->listener->event(trace->listener, &event);
    if (header->flags & IS_SORTED)
        trace->listener->sorted_until(trace->listener, event.time);
    return true;
}

static bool read_events(struct nettrace *trace, struct cursor in,
                        bool (*take)(struct nettrace *, const struct event_header *,
                                     struct cursor)) {
    uint64_t block_header_size = cursor_integer(&in, 2);
    bool has_short_headers = cursor_integer(&in, 2) & 1U;
    cursor_take(&in, block_header_size - 4);
    if (in.overrun || !has_short_headers)
        return damaged(trace);
    struct event_header header = {0};
    while (cursor_left(&in) > 0) {
        read_event_header(&in, &header);
        struct cursor payload = cursor_take(&in, header.payload_size);
        if (in.overrun)
            return damaged(trace);
        if (!take(trace, &header, payload))
            return false;
    }
    return true;
}

static bool read_block(struct nettrace *trace, struct cursor name, struct cursor in) {
    if (!trace->ticks_per_second)
        return damaged(trace);
    if (holds(name, GCS_TEXT("EventBlock")))
        return read_events(trace, in, pass_on_event);
    if (holds(name, GCS_TEXT("MetadataBlock")))
        return read_events(trace, in, define_event_type);
    if (holds(name, GCS_TEXT("SPBlock")))
        trace->listener->sorted_until(trace->listener, time_of(trace, cursor_integer(&in, 8)));
    return true;
}

// Each read_ function from here on is false if it needs more bytes, or has met a problem.

static bool read_type(struct nettrace *trace, struct cursor *in, struct cursor *name) {
    bool begins_well = cursor_integer(in, 2) == (TAG_NULL << 8 | TAG_BEGIN);
    cursor_take(in, 4);
    uint64_t reader_version = cursor_integer(in, 4);
    uint64_t name_length = cursor_integer(in, 4);
    if (in->overrun)
        return false;
    if (!begins_well || name_length > TYPE_NAME_MAX)
        return damaged(trace);
    if (reader_version > NEWEST_READER_VERSION)
        return fail(trace->problem, "the trace is in a newer version of its format");
    *name = cursor_take(in, name_length);
    cursor_take(in, 1);
    return !in->overrun;
}

static bool read_object(struct nettrace *trace, struct cursor *in) {
    const uint8_t *start = in->at;
    uint64_t tag = cursor_integer(in, 1);
    if (in->overrun || (trace->ended = tag == TAG_NULL))
        return false;
    if (tag != TAG_BEGIN)
        return damaged(trace);
    struct cursor name = {0};
    if (!read_type(trace, in, &name))
        return false;
    bool is_block = !holds(name, GCS_TEXT("Trace"));
    uint64_t size = is_block ? cursor_integer(in, 4) : TRACE_OBJECT_SIZE;
    if (size > BLOCK_SIZE_MAX)
        return fail(trace->problem, "the trace has a block of more than %d bytes", BLOCK_SIZE_MAX);
    if (is_block)
        cursor_take(in, -(trace->offset + (uint64_t)(in->at - start)) % 4);
    struct cursor content = cursor_take(in, size);
    tag = cursor_integer(in, 1);
    if (in->overrun)
        return false;
    if (tag != TAG_END)
        return damaged(trace);
    return is_block ? read_block(trace, name, content) : read_trace_object(trace, content);
}

static bool read_signature(struct nettrace *trace, struct cursor *in) {
    struct cursor signature = cursor_take(in, sizeof SIGNATURE - 1);
    return !in->overrun &&
           (holds(signature, GCS_TEXT(SIGNATURE)) ||
            fail(trace->problem, "the trace is not in version 4 or 5 of the nettrace format"));
}

static void read_pending(struct nettrace *trace) {
    struct cursor in = {trace->pending, trace->pending + trace->pending_length, false};
    const uint8_t *rest = in.at;
    while (trace->offset == 0 ? read_signature(trace, &in) : read_object(trace, &in)) {
        trace->offset += (uint64_t)(in.at - rest);
        rest = in.at;
    }
    trace->pending_length = (size_t)(in.end - rest);
    if (rest != trace->pending)
        memmove(trace->pending, rest, trace->pending_length);
}

void nettrace_feed(struct nettrace *trace, const char *begin, const char *end) {
    while (begin < end && !trace->ended && !has_failed(trace->problem)) {
        size_t step = (size_t)gcs_min(end - begin, FEED_STEP);
        trace->pending =
            make_room(trace->pending, &trace->pending_capacity, trace->pending_length + step, 1);
        memcpy(trace->pending + trace->pending_length, begin, step);
        trace->pending_length += step;
        begin += step;
        read_pending(trace);
    }
}
