// V8's --trace-gc, and --trace-gc-nvp both as NAME=VALUE and as JSON:
//     [29010:0x241aec00]   330 ms: Scavenge 5.1 (6.2) -> 4.2 (8.2) MB, 0.41 / 0.00 ms  ...
//     [29010:0x241aec00]   330 ms: pause=0.4 mutator=9.4 gc=s ...
//     [29010:0x241aec00:0] 330 ms: GC: {"pause":0.41,"mutator":9.4,"gc":"s",...}
// Each begins with the pid, the isolate, and the time at the end of the collection.
#include <stdlib.h>

#include "runtimes/scan.h"
#include "runtimes/v8/log_isolates.h"
#include "runtimes/v8/names.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */
/*!re2c
    minor_marking = "Minor Mark-" ("Sweep" | "Compact");
    full = "Mark-" ("Compact" | "compact" | "sweep");
    remark = "(" [^()\n]* ")";
    pairs = "pause=" | "GC: {";
    quote = ["];
    is = "=" | quote ":";
*/

#define LAST_FEW_HEADING "<--- Last few GCs --->"

// --trace-gc-nvp prints a line in two parts, so another isolate's line may come between them.
enum { LONE_HEADINGS_MAX = 16 };

struct decoder {
    struct log_isolates isolates;
    struct logged_collection lone_headings[LONE_HEADINGS_MAX];
    size_t lone_heading_count;
    bool in_last_few;
};

enum style { NO_COLLECTION, LONE_HEADING, SENTENCE, PAIRS };

static uint64_t read_address(const char *at, const char *end) {
    uint64_t address = 0;
    // Of the hexadecimal digits, only letters have bit 6.
    for (; at != end; at++)
        address = address * 16 + (uint64_t)((*at & 0xf) + 9 * (*at >> 6));
    return address;
}

static void set_kind(struct logged_collection *collection, struct gcs_text kind, bool is_major) {
    collection->kind = kind;
    collection->is_major = is_major;
}

static const struct logged_collection unread = {
    .pause = GCS_UNKNOWN,
    .before = GCS_UNKNOWN,
    .after = GCS_UNKNOWN,
    .committed_before = GCS_UNKNOWN,
    .committed_after = GCS_UNKNOWN,
    .promoted = GCS_UNKNOWN,
};

// Moves `*at` past the words that show that a collection's line begins there, if they do.
static enum style read_heading(const char **at, struct logged_collection *collection) {
    const char *marker, *pid, *address, *address_end, *number, *time, *cursor = *at;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        "[" @pid whole (":" "0x"? @address hex+ @address_end (":" @number whole)?)? "]"
        (" [I:" "0x"? hex+ "]")? " "+ @time whole " ms: " { goto stamped; }
        * { return NO_COLLECTION; }
    */
stamped:
    *collection = unread;
    collection->pid = scan_whole(pid);
    collection->isolate_number = scan_whole(number);
    collection->isolate_address = read_address(address, address_end);
    collection->end = scan_take_count(&time, GCS_MILLISECOND);
    *at = cursor;
    /*!local:re2c
        "[" digit { return LONE_HEADING; }
        pairs { return PAIRS; }
        "Scavenge " { set_kind(collection, GCS_TEXT(V8_SCAVENGE), false); goto named; }
        "Incremental "? minor_marking " " {
            set_kind(collection, GCS_TEXT(V8_MINOR_MARK_SWEEP), false);
            goto named;
        }
        "Incremental "? full " " {
            set_kind(collection, GCS_TEXT(V8_MARK_COMPACT), true);
            goto named;
        }
        * { return NO_COLLECTION; }
    */
named:
    *at = cursor;
    return SENTENCE;
}

// The reason for the collection is followed by that for its kind, in some versions without a mark.
static struct gcs_text read_cause(const char *first) {
    const struct gcs_text reasons_for_kind[] = {
        GCS_TEXT(" GC in old space requested"), GCS_TEXT(" GC in old space forced by flags"),
        GCS_TEXT(" scavenge might not succeed"), GCS_TEXT(" promotion limit reached")};
    // Old versions put it in brackets.
    first += first[0] == '[' && !scan_is_digit(first[1]);
    const char *cursor = first + strcspn(first, ";[]\"\n");
    struct gcs_text cause = gcs_text_between(first, cursor);
    while (cause.length > 0 && first[cause.length - 1] == ' ')
        cause.length--;
    for (size_t i = 0; *cursor == '\n' && i < GCS_COUNT_OF(reasons_for_kind); i++) {
        struct gcs_text tail = reasons_for_kind[i];
        if (cause.length > tail.length &&
            memcmp(first + cause.length - tail.length, tail.bytes, tail.length) == 0)
            cause.length -= tail.length;
    }
    return cause;
}

static const char *read_remarks(const char *cursor, struct logged_collection *collection) {
    for (;;) {
        const char *marker, *start = cursor;
        /*!local:re2c
            " "+ { continue; }
            "(+ " decimal " ms in " whole " steps since start of marking" [^()\n]* ")" {
                collection->incremental_marking = scan_scaled(start + 3, GCS_MILLISECOND);
                continue;
            }
            "(" {
                cursor += strcspn(cursor, "()\n");
                if (*cursor++ != ')')
                    return start;
                continue;
            }
            * { return start; }
        */
    }
}

// Returns how far it has read.
static const char *read_sentence(const char *cursor, struct logged_collection *collection) {
    const char *marker, *before, *held_before, *after, *held_after, *pause, *start = cursor;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        (remark " ")* @before decimal " (" @held_before decimal ") -> " @after decimal " ("
        @held_after decimal ") MB, " ("pooled: " decimal " MB, ")? @pause decimal (" / " decimal)?
        " ms" { goto matched; }
        * { return start; }
    */
matched:
    collection->is_rounded = true;
    collection->before = scan_scaled(before, SCAN_MIB);
    collection->after = scan_scaled(after, SCAN_MIB);
    collection->committed_before = scan_scaled(held_before, SCAN_MIB);
    collection->committed_after = scan_scaled(held_after, SCAN_MIB);
    collection->pause = scan_scaled(pause, GCS_MILLISECOND);
    cursor = read_remarks(cursor, collection);
    // A remark that is cut short is no cause.
    if (*cursor != '(')
        collection->cause = read_cause(cursor);
    return cursor + collection->cause.length;
}

static void read_short_kind(const char *cursor, struct logged_collection *collection) {
    const char *marker;
    /*!local:re2c
        quote? "s" [ "] { set_kind(collection, GCS_TEXT(V8_SCAVENGE), false); return; }
        quote? "mm" [sc] [ "] {
            set_kind(collection, GCS_TEXT(V8_MINOR_MARK_SWEEP), false);
            return;
        }
        quote? "m" [sc] [ "] { set_kind(collection, GCS_TEXT(V8_MARK_COMPACT), true); return; }
        * { return; }
    */
}

// A number that runs into the end of its line may have been cut.
static int64_t read_bytes(const char *at) {
    const char *first = at;
    int64_t bytes = scan_take_whole(&at);
    return at == first || *at == '\n' ? GCS_UNKNOWN : bytes;
}

static int64_t read_milliseconds(const char *at) {
    return scan_is_digit(*at) ? scan_scaled(at, GCS_MILLISECOND) : GCS_UNKNOWN;
}

// Reads the pair at `cursor`, if it is one that is wanted.
static void read_pair(const char *cursor, struct logged_collection *to) {
    const char *marker;
    cursor += *cursor == '"';
    /*!local:re2c
        "pause" is { to->pause = read_milliseconds(cursor); return; }
        "gc" is { read_short_kind(cursor, to); return; }
        "reason" is quote { to->cause = read_cause(cursor); return; }
        "incremental" is { to->incremental_marking = read_milliseconds(cursor); return; }
        ("total_size_before" | "start_object_size") is { to->before = read_bytes(cursor); return; }
        ("total_size_after" | "end_object_size") is { to->after = read_bytes(cursor); return; }
        "start_memory_size" is { to->committed_before = read_bytes(cursor); return; }
        "end_memory_size" is { to->committed_after = read_bytes(cursor); return; }
        "promoted" is { to->promoted = read_bytes(cursor); return; }
        * { return; }
    */
}

static const char *read_pairs(const char *at, const char *line_end,
                              struct logged_collection *collection) {
    bool is_json = *at == 'G';
    char separator = is_json ? ',' : ' ';
    at += is_json ? strlen("GC: {") : 0;
    const char *next_heading = memchr(at, '[', (size_t)(line_end - at));
    const char *end = next_heading ? next_heading : line_end;
    for (read_pair(at, collection); (at = memchr(at, separator, (size_t)(end - at)));)
        read_pair(++at, collection);
    return end;
}

// Moves `*at` past the next heading before `end`.
static enum style find_heading(const char **at, const char *end,
                               struct logged_collection *collection) {
    for (const char *bracket = *at; (bracket = memchr(bracket, '[', (size_t)(end - bracket)));
         bracket++) {
        *at = bracket;
        enum style style = read_heading(at, collection);
        if (style != NO_COLLECTION)
            return style;
    }
    return NO_COLLECTION;
}

static bool begins_with_pairs(const char *cursor) {
    const char *marker;
    /*!local:re2c
        pairs { return true; }
        * { return false; }
    */
}

static void add_collection(struct decoder *decoder, struct logged_collection *collection,
                           const char *line) {
    collection->may_be_repeat = decoder->in_last_few;
    if (collection->pause >= 0 && collection->end >= 0 && collection->kind.length > 0)
        log_isolates_add(&decoder->isolates, collection);
    else
        decoder->isolates.input->not_understood(decoder->isolates.input, line);
}

// A line that was cut short has the next one straight after it. Returns whether it had any.
static bool read_line(struct decoder *decoder, const char *line, const char *newline) {
    struct logged_collection collection;
    const char *at = line;
    if (decoder->lone_heading_count > 0 && begins_with_pairs(line)) {
        collection = decoder->lone_headings[--decoder->lone_heading_count];
        at = read_pairs(at, newline, &collection);
        add_collection(decoder, &collection, line);
    }
    bool had_any = false;
    for (enum style style; (style = find_heading(&at, newline, &collection)); had_any = true) {
        if (style == LONE_HEADING && decoder->lone_heading_count < LONE_HEADINGS_MAX) {
            decoder->lone_headings[decoder->lone_heading_count++] = collection;
            continue;
        }
        at = style == PAIRS ? read_pairs(at, newline, &collection) : read_sentence(at, &collection);
        add_collection(decoder, &collection, line);
    }
    return had_any;
}

static bool recognise(struct gcs_text sample) {
    struct logged_collection collection;
    return find_heading(&sample.bytes, sample.bytes + sample.length, &collection) != NO_COLLECTION;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    decoder->isolates.input = input;
    return decoder;
}

static void feed(void *state, const char *begin, const char *end) {
    struct decoder *decoder = state;
    for (const char *line = begin, *next; line < end; line = next) {
        next = scan_next_line(line, end);
        if (!read_line(decoder, line, next - 1) && *line != '\n')
            decoder->in_last_few =
                gcs_text_equal(gcs_text_between(line, next - 1), GCS_TEXT(LAST_FEW_HEADING));
    }
}

static void finish(void *decoder) {
    log_isolates_finish(&((struct decoder *)decoder)->isolates);
    free(decoder);
}

const struct log_format v8_log = {
    .title = "V8 --trace-gc log",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
