// What Idris 1 prints for +RTS -s, in any locale.
#include <stdlib.h>

#include "runtimes/idris/facts.h"
#include "runtimes/log_format.h"
#include "runtimes/scan.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */

// In the order of the text. GHC's summary begins with the same two.
enum entry {
    ALLOCATED,
    COPIED,
    MAX_HEAP,
    CHUNKS,
    COLLECTIONS,
    INIT_TIME,
    GC_TIME,
    EXIT_TIME,
    TOTAL_TIME,
    ENTRY_COUNT,
    COLLECTIONS_ALONE = ENTRY_COUNT, // all that a runtime without statistics prints
    GARBLED,
    OTHER_TEXT,
};

struct line {
    enum entry entry;
    int64_t amount;
};

struct decoder {
    struct log_input *input;
    int64_t amounts[ENTRY_COUNT];
    enum entry next_entry;
};

static struct line line_of(enum entry entry, int64_t amount) {
    return (struct line){amount < 0 ? GARBLED : entry, amount};
}

// Locales part the digits in many ways, and not always in threes. No label has any.
static struct line count_line(enum entry entry, const char *begin, const char *end) {
    int64_t number = 0;
    for (; begin < end && number >= 0; begin++)
        if (scan_is_digit(*begin) && (number = scan_multiply(number, 10)) >= 0)
            number += *begin - '0';
    return line_of(entry, number);
}

static struct line read_line(const char *text) {
    const char *cursor = text + strspn(text, " \t"), *marker, *n;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        gap = [ \t]+;
        separator = [,.' ] | [\xc2-\xef] [\x80-\xbf]{1,2};
        number = @n whole (separator whole)* gap;
        time = gap "time:" gap @n decimal "s";
        called = "GC called " @n whole " times";
        // Before 0.9.16, totals were printed as signed numbers of 32 bits.
        negative = "-" [0-9,.]+ gap ("bytes allocated in" | "bytes copied" | "chunks");

        number "bytes allocated in the heap"  { return count_line(ALLOCATED, n, cursor); }
        number "bytes copied during GC"       { return count_line(COPIED, n, cursor); }
        number "maximum heap size"            { return count_line(MAX_HEAP, n, cursor); }
        number "chunks allocated in the heap" { return count_line(CHUNKS, n, cursor); }
        called                                { return line_of(COLLECTIONS, scan_whole(n)); }
        "By the way " called                  { return line_of(COLLECTIONS_ALONE, scan_whole(n)); }
        "INIT" time                           { return line_of(INIT_TIME, scan_duration(n)); }
        "GC" time                             { return line_of(GC_TIME, scan_duration(n)); }
        "EXIT" time                           { return line_of(EXIT_TIME, scan_duration(n)); }
        "TOTAL" time                          { return line_of(TOTAL_TIME, scan_duration(n)); }
        negative | "GC called -"              { return line_of(GARBLED, 0); }
        *                                     { return line_of(OTHER_TEXT, 0); }
    */
}

static void clear(struct decoder *decoder) {
    for (enum entry entry = 0; entry < ENTRY_COUNT; entry++)
        decoder->amounts[entry] = GCS_UNKNOWN;
    decoder->next_entry = 0;
}

// The collector copies through the allocator, so the runtime counts survivors as allocated again.
static void send_allocation(const int64_t *amounts, struct gcs_stream *stream) {
    int64_t allocated = amounts[ALLOCATED], copied = amounts[COPIED];
    if (allocated >= copied && copied >= 0)
        gcs_send_figure(stream, GCS_BYTES_ALLOCATED, allocated - copied, 0);
    // The count has 32 bits, so it says nothing once that many of the smallest chunks would fit.
    enum { SMALLEST_CHUNK = 8 };
    if (allocated >= 0 && allocated / SMALLEST_CHUNK <= UINT32_MAX)
        gcs_send_counter(stream, copied == 0 ? GCS_COUNTER_CHUNKS : "chunks_allocated_or_copied",
                         amounts[CHUNKS], 0);
}

static void send_run(struct decoder *decoder, bool is_whole) {
    static const struct {
        enum entry entry;
        enum gcs_field field;
    } times[] = {{INIT_TIME, GCS_INIT_CPU},
                 {GC_TIME, GCS_GC_CPU},
                 {EXIT_TIME, GCS_EXIT_CPU},
                 {TOTAL_TIME, GCS_TOTAL_CPU}};
    const int64_t *amounts = decoder->amounts;
    struct gcs_stream *stream = decoder->input->sink->open(decoder->input->sink);
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, GCS_TEXT("idris"));
    send_allocation(amounts, stream);
    if (amounts[MAX_HEAP] > 0) // only a collection measures it
        gcs_send_figure(stream, GCS_BYTES_MAX_HEAP, amounts[MAX_HEAP], 0);

    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_TALLY);
    event.name = amounts[COLLECTIONS] < 0 ? GCS_TEXT("") : GCS_TEXT(IDRIS_KIND);
    event.flags = GCS_MAJOR;
    gcs_event_set(&event, GCS_AMOUNT, amounts[COLLECTIONS]);
    gcs_event_set(&event, GCS_CPU, amounts[GC_TIME]);
    gcs_event_set(&event, GCS_COPIED, amounts[COPIED]);
    gcs_send(stream, &event);
    static const enum gcs_field counted[] = {GCS_COLLECTIONS_COUNT, GCS_PAUSES_COUNT,
                                             GCS_PAUSES_TOTAL, GCS_GC_ELAPSED};
    if (amounts[COLLECTIONS] < 0)
        gcs_send_accuracies(stream, counted, GCS_COUNT_OF(counted), GCS_ABSENT);

    for (size_t i = 0; i < GCS_COUNT_OF(times); i++) {
        gcs_send_figure(stream, times[i].field, amounts[times[i].entry], GCS_TOTAL);
        gcs_send_accuracy(stream, times[i].field,
                          amounts[times[i].entry] < 0 ? GCS_ABSENT : GCS_COARSE);
    }
    if (is_whole)
        gcs_send_mark(stream, GCS_EVENT_FINISHED);
    gcs_send_mark(stream, GCS_EVENT_CLOSE);
}

static void end_summary(struct decoder *decoder, bool is_whole) {
    const int64_t *amounts = decoder->amounts;
    if (amounts[MAX_HEAP] >= 0 || amounts[CHUNKS] >= 0 || amounts[COLLECTIONS] >= 0)
        send_run(decoder, is_whole);
    clear(decoder);
}

static void feed(void *state, const char *begin, const char *end) {
    struct decoder *decoder = state;
    for (const char *text = begin; text < end; text = scan_next_line(text, end)) {
        struct line line = read_line(text);
        if (line.entry == GARBLED)
            decoder->input->not_understood(decoder->input, text);
        if (line.entry >= GARBLED)
            continue;
        bool is_alone = line.entry == COLLECTIONS_ALONE;
        if (is_alone || line.entry < decoder->next_entry)
            end_summary(decoder, false);
        decoder->amounts[is_alone ? COLLECTIONS : line.entry] = line.amount;
        decoder->next_entry = line.entry + 1;
        if (line.entry >= TOTAL_TIME)
            end_summary(decoder, true);
    }
}

static bool recognise(struct gcs_text sample) {
    const char *end = sample.bytes + sample.length;
    for (const char *text = sample.bytes; text < end; text = scan_next_line(text, end)) {
        enum entry entry = read_line(text).entry;
        if (entry == MAX_HEAP || entry == CHUNKS || entry == COLLECTIONS_ALONE)
            return true;
    }
    return false;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    decoder->input = input;
    clear(decoder);
    return decoder;
}

static void finish(void *decoder) {
    end_summary(decoder, false);
    free(decoder);
}

const struct log_format idris_log = {
    .title = "Idris 1 +RTS -s",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
