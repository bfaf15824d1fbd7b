// What libgc writes with GC_PRINT_STATS, a few lines for each collection:
//     Initiating full world-stop collection!
//     --> Marking for collection #5 after 385136 allocated bytes
//     GC #5 freed 238832 bytes, heap 588 KiB (+ 0 KiB unmapped + 256 KiB internal)
//     World-stopped marking took 0 ms 36965 ns (0 ms in average)
//     In-use heap: 36% (217 KiB pointers + 0 KiB other)
//     Finalize and initiate sweep took 0 ms 141 ns + 0 ms 4156 ns
//     Complete collection took 0 ms 50034 ns
// An incremental collection lacks the first and the last. No line says when it was written.
#include <stdlib.h>

#include "runtimes/boehm/words.h"
#include "runtimes/log_format.h"
#include "runtimes/scan.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */

// In the order in which they come. Up to MARKED, each shows that the collection before is over.
enum line_type {
    NO_LINE,
    UNREADABLE,
    GROWTH,
    FULL_START,
    FULL_MARK,
    MARKING,
    ABANDONED,
    MARKED,
    MARKING_TIME,
    IN_USE,
    SWEEP_TIME,
    WHOLE_TIME,
};

// A figure that its type does not have is GCS_UNKNOWN.
struct line {
    enum line_type type;
    int64_t number, bytes, heap, held, elapsed;
    bool is_rounded; // to whole milliseconds, as before libgc 8.2
};

struct collection {
    int64_t number, allocated, freed, heap, held, in_use, elapsed;
    bool is_full, marks_all, has_marked;
};

static const struct collection no_collection = {GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN,
                                                GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN, false,
                                                false,       false};

struct decoder {
    struct log_input *input;
    struct gcs_stream *stream; // NULL between runs
    struct collection current;
    int64_t last_number;
    int64_t grown_to; // which run that was in shows only at the next collection
    bool is_rounded;
};

static int64_t kibibytes_at(const char *at) { return scan_multiply(scan_whole(at), SCAN_KIB); }

static int64_t time_at(const char *milliseconds, const char *nanoseconds) {
    return gcs_add_known(scan_multiply(scan_whole(milliseconds), GCS_MILLISECOND),
                         scan_whole(nanoseconds));
}

// Reads the next of the collector's lines, and moves `*at` to somewhere in it, past its start.
static struct line next_line(const char **at, const char *end) {
    struct line line = {NO_LINE,     GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN,
                        GCS_UNKNOWN, GCS_UNKNOWN, false};
    const char *marker, *number, *bytes, *heap, *more, *ms, *ns, *more_ms, *more_ns;
    const char *cursor = *at;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    while (line.type == NO_LINE && cursor < end) {
        /*!local:re2c
            time = @ms whole (" msecs" | " ms " @ns whole " ns");

            "Grow heap to " @heap whole " KiB" {
                line.type = GROWTH;
                line.heap = kibibytes_at(heap);
                continue;
            }
            "Initiating full world-stop collection" { line.type = FULL_START; continue; }
            "Full mark for collection " { line.type = FULL_MARK; continue; }
            "Abandoned stopped marking" { line.type = ABANDONED; continue; }
            "Marking for collection " "#"? @number whole " after " @bytes whole " allocated" {
                line.type = MARKING;
                line.number = scan_whole(number);
                line.bytes = scan_whole(bytes);
                continue;
            }
            "GC #" @number whole " freed " ("-" whole | @bytes whole) " bytes, heap " @heap whole
            " KiB" (" (+ " whole " KiB unmapped + " @more whole " KiB internal")? {
                line.type = MARKED;
                line.number = scan_whole(number);
                line.bytes = scan_whole(bytes);
                line.heap = kibibytes_at(heap);
                line.held = gcs_add_known(line.heap, kibibytes_at(more));
                continue;
            }
            "Collection " whole " reclaimed " ("-" whole | @bytes whole) " bytes ---> heapsize = "
            @heap whole " bytes" {
                line.type = MARKED;
                line.bytes = scan_whole(bytes);
                line.held = line.heap = scan_whole(heap);
                continue;
            }
            "In-use heap: " whole "% (" @heap whole " KiB pointers + " @more whole " KiB" {
                line.type = IN_USE;
                line.bytes = gcs_add_known(kibibytes_at(heap), kibibytes_at(more));
                continue;
            }
            ("World-stopped marking" | @more "Complete collection") " took " time {
                line.type = more ? WHOLE_TIME : MARKING_TIME;
                line.elapsed = time_at(ms, ns);
                line.is_rounded = !ns;
                continue;
            }
            "Finalize and initiate sweep took " @more_ms whole " ms " @more_ns whole " ns + " time {
                line.type = SWEEP_TIME;
                line.elapsed = gcs_add_known(time_at(more_ms, more_ns), time_at(ms, ns));
                continue;
            }
            "Finalize plus initiate sweep took " @more_ms whole " + " @ms whole " msecs" {
                line.type = SWEEP_TIME;
                line.elapsed = gcs_add_known(time_at(more_ms, NULL), time_at(ms, NULL));
                continue;
            }
            "Marking for collection " | "GC #" whole " freed " | "World-stopped marking took"
            | "Complete collection took" { line.type = UNREADABLE; continue; }
            [^ACFGIMW\n]+ { continue; }
            * { continue; }
        */
    }
    *at = cursor;
    return line;
}

static struct gcs_stream *stream_of(struct decoder *decoder) {
    if (decoder->stream)
        return decoder->stream;
    struct gcs_stream *stream = decoder->input->sink->open(decoder->input->sink);
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, GCS_TEXT("boehm"));
    gcs_send_accuracy(stream, GCS_BYTES_COLLECTED, GCS_ESTIMATE);
    gcs_send_accuracy(stream, GCS_BYTES_MAX_HEAP, GCS_COARSE);
    gcs_send_accuracy(stream, GCS_BYTES_MAX_LIVE, GCS_COARSE);
    gcs_send_accuracy(stream, GCS_BYTES_PEAK_MEMORY, GCS_LOWER_BOUND);
    gcs_send_accuracy(stream, GCS_GC_ELAPSED, GCS_LOWER_BOUND);
    return decoder->stream = stream;
}

static void close_run(struct decoder *decoder) {
    if (!decoder->stream)
        return;
    if (decoder->is_rounded) {
        gcs_send_accuracy(decoder->stream, GCS_PAUSES_TOTAL, GCS_COARSE);
        gcs_send_accuracy(decoder->stream, GCS_PAUSES_MAX, GCS_COARSE);
    }
    gcs_send_mark(decoder->stream, GCS_EVENT_CLOSE);
    decoder->stream = NULL;
    decoder->is_rounded = false;
}

static void send_heap_size(struct decoder *decoder, int64_t heap) {
    heap = gcs_max(heap, decoder->grown_to);
    decoder->grown_to = GCS_UNKNOWN;
    if (heap >= 0)
        gcs_send_figure(stream_of(decoder), GCS_BYTES_MAX_HEAP, heap, 0);
}

// Sends the current collection, if it got as far as the end of marking.
static void end_collection(struct decoder *decoder) {
    const struct collection *collection = &decoder->current;
    if (!collection->has_marked)
        return;
    if (collection->number >= 0 && collection->number <= decoder->last_number)
        close_run(decoder);
    decoder->last_number = collection->number;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = collection->is_full ? GCS_TEXT(BOEHM_FULL) : GCS_TEXT(BOEHM_INCREMENTAL);
    event.flags = GCS_PAUSED | (collection->is_full ? GCS_MAJOR : 0);
    gcs_event_set(&event, GCS_SERIAL, collection->number);
    gcs_event_set(&event, GCS_ELAPSED, collection->elapsed);
    gcs_event_set(&event, GCS_ALLOCATED, collection->allocated);
    gcs_event_set(&event, GCS_COLLECTED, collection->freed);
    gcs_event_set(&event, GCS_HEAP_AFTER, collection->in_use);
    gcs_event_set(&event, GCS_LIVE, collection->marks_all ? collection->in_use : GCS_UNKNOWN);
    gcs_event_set(&event, GCS_COMMITTED, collection->held);
    gcs_send(stream_of(decoder), &event);
    send_heap_size(decoder, collection->heap);
    decoder->current = no_collection;
}

static void take_line(struct decoder *decoder, const struct line *line) {
    struct collection *current = &decoder->current;
    if (line->type <= MARKED)
        end_collection(decoder);
    decoder->is_rounded |= line->is_rounded;
    switch (line->type) {
    case GROWTH:
        decoder->grown_to = gcs_max(decoder->grown_to, line->heap);
        break;
    case FULL_START:
        current->is_full = current->marks_all = true;
        break;
    case FULL_MARK:
        current->marks_all = true;
        break;
    case ABANDONED:
        current->is_full = false;
        break;
    case MARKING:
        current->number = line->number;
        current->allocated = line->bytes;
        break;
    case MARKED:
        current->has_marked = true;
        current->number = line->number >= 0 ? line->number : current->number;
        current->freed = line->bytes;
        current->heap = line->heap;
        current->held = line->held;
        break;
    case MARKING_TIME:
        current->has_marked = true;
        current->elapsed = line->elapsed;
        break;
    case IN_USE:
        current->in_use = current->has_marked ? line->bytes : GCS_UNKNOWN;
        break;
    case SWEEP_TIME:
        current->elapsed =
            current->has_marked ? gcs_add_known(current->elapsed, line->elapsed) : GCS_UNKNOWN;
        break;
    case WHOLE_TIME:
        current->is_full = current->marks_all = current->has_marked;
        current->elapsed = current->has_marked ? line->elapsed : GCS_UNKNOWN;
        end_collection(decoder);
        break;
    case NO_LINE:
    case UNREADABLE:
        break;
    }
}

static bool recognise(struct gcs_text sample) {
    const char *end = sample.bytes + sample.length;
    for (const char *at = sample.bytes; at < end;)
        if (next_line(&at, end).type > UNREADABLE)
            return true;
    return false;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    *decoder = (struct decoder){.input = input,
                                .current = no_collection,
                                .last_number = GCS_UNKNOWN,
                                .grown_to = GCS_UNKNOWN};
    return decoder;
}

static void feed(void *state, const char *begin, const char *end) {
    struct decoder *decoder = state;
    for (const char *at = begin; at < end;) {
        struct line line = next_line(&at, end);
        if (line.type == UNREADABLE)
            decoder->input->not_understood(decoder->input, scan_line_start(begin, at));
        else if (line.type != NO_LINE)
            take_line(decoder, &line);
    }
}

static void finish(void *decoder) {
    end_collection(decoder);
    send_heap_size(decoder, GCS_UNKNOWN);
    close_run(decoder);
    free(decoder);
}

const struct log_format boehm_log = {
    .title = "Boehm GC_PRINT_STATS log",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
