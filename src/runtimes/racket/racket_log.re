// Racket's log at debug@GC, from CS and from BC:
//     GC: 0:MAJ4 @ 54,600K(+12,259K); free 7,858K(-5,770K) 6ms @ 137
// That is: the heap before (and what is held beyond it); what was freed; the CPU time spent; and
// the process's CPU clock at the start. Nothing in it is elapsed time, so there are no pauses.
#include <stdlib.h>

#include "runtimes/log_format.h"
#include "runtimes/scan.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */
/*!re2c
    kilobytes = grouped "K";
    overhead = "(" [+-] kilobytes ")";
    code = "[" [+-] kilobytes "]";
*/

// What tells one collection from another.
struct collection {
    int64_t place, before, clock;
};

struct decoder {
    struct log_input *input;
    struct gcs_stream *stream; // NULL between runs
    struct collection last, last_major;
    int64_t last_heap, allocated_at_exit;
    int64_t end;      // on the CPU clock, of the last collection
    bool has_time[2]; // minor and major: once one has, adding 0 ms to it says nothing
};

static int64_t kilobytes_at(const char *at) { return scan_multiply(scan_grouped(at), SCAN_KIB); }

static void open_run(struct decoder *decoder, bool is_bc, int64_t clock) {
    static const enum gcs_field rounded[] = {GCS_BYTES_ALLOCATED, GCS_BYTES_COLLECTED,
                                             GCS_BYTES_MAX_HEAP,  GCS_BYTES_MAX_LIVE,
                                             GCS_BYTES_MAX_SLOP,  GCS_GC_CPU};
    struct gcs_stream *stream = decoder->input->sink->open(decoder->input->sink);
    *decoder = (struct decoder){.input = decoder->input,
                                .stream = stream,
                                .last_major.clock = GCS_UNKNOWN,
                                .last_heap = GCS_UNKNOWN,
                                .end = GCS_UNKNOWN};
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, GCS_TEXT("racket"));
    gcs_send_detail(stream, GCS_DETAIL_COLLECTOR, is_bc ? GCS_TEXT("BC") : GCS_TEXT("CS"));
    gcs_send_kind(stream, "minor", 0);
    gcs_send_kind(stream, "major", GCS_MAJOR);
    gcs_send_phase(stream, GCS_PHASE_MUT, GCS_UNKNOWN, clock);
    gcs_send_accuracies(stream, rounded, GCS_COUNT_OF(rounded), GCS_COARSE);
    gcs_send_accuracy(stream, GCS_BYTES_PEAK_MEMORY, GCS_LOWER_BOUND);
}

static void close_run(struct decoder *decoder) {
    if (!decoder->stream)
        return;
    gcs_send_mark(decoder->stream, GCS_EVENT_CLOSE);
    decoder->stream = NULL;
}

struct message {
    int64_t place, before, slop, freed, spent, clock;
    bool is_major, is_bc;
};

static void add_collection(struct decoder *decoder, const struct message *message) {
    struct collection now = {message->place, message->before, message->clock};
    bool is_major = message->is_major;
    // A receiver of both topics, GC and GC:major, is told of each major collection twice.
    if (is_major && decoder->stream && memcmp(&now, &decoder->last_major, sizeof now) == 0)
        return;
    if (now.place == decoder->last.place && now.clock < decoder->last.clock)
        close_run(decoder);
    if (!decoder->stream)
        open_run(decoder, message->is_bc, now.clock);
    decoder->last = now;
    if (is_major)
        decoder->last_major = now;

    int64_t spent = message->spent;
    int64_t after = gcs_excess(now.before, message->freed);
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = is_major ? GCS_TEXT("major") : GCS_TEXT("minor");
    event.flags = is_major ? GCS_MAJOR : 0;
    gcs_event_set(&event, GCS_CPU, spent);
    gcs_event_set_heap(&event, &decoder->last_heap, now.before, after);
    gcs_event_set(&event, GCS_LIVE, is_major ? after : GCS_UNKNOWN);
    gcs_event_set(&event, GCS_SLOP, message->slop);
    gcs_event_set(&event, GCS_COMMITTED, now.before + message->slop);
    gcs_send(decoder->stream, &event);

    // The collection is no pause, so its time is counted apart from it.
    struct gcs_text kind = event.name;
    gcs_event_init(&event, GCS_EVENT_TALLY);
    event.name = kind;
    gcs_event_set(&event, GCS_CPU, spent);
    if (spent > 0 || !decoder->has_time[is_major])
        gcs_send(decoder->stream, &event);
    decoder->has_time[is_major] = true;
    if (now.clock + spent > decoder->end)
        gcs_send_phase(decoder->stream, GCS_PHASE_END, GCS_UNKNOWN, now.clock + spent);
    decoder->end = now.clock + spent;
}

static void add_exit(struct decoder *decoder, bool is_bc, int64_t peak, int64_t allocated,
                     int64_t spent) {
    // This line too comes under both topics.
    if (!decoder->stream && allocated == decoder->allocated_at_exit)
        return;
    if (!decoder->stream)
        open_run(decoder, is_bc, GCS_UNKNOWN);
    decoder->allocated_at_exit = allocated;
    gcs_send_figure(decoder->stream, GCS_BYTES_MAX_HEAP, peak, 0);
    gcs_send_figure(decoder->stream, GCS_BYTES_ALLOCATED, allocated, GCS_TOTAL);
    gcs_send_figure(decoder->stream, GCS_GC_CPU, spent, GCS_TOTAL);
    gcs_send_mark(decoder->stream, GCS_EVENT_FINISHED);
    close_run(decoder);
}

// Where the place number stands after "GC: " or "GC:major: ", or NULL.
static const char *find_message(const char *line, const char *end) {
    for (const char *at = line; (at = scan_find_byte(at, end, 'G')); at++) {
        const char *marker, *place, *cursor = at;
        /*!stags:re2c format = "SCAN_TAG(@@);"; */
        /*!local:re2c
            "GC:" "major:"? " " @place whole ":" ("min" | "mIn" | "MAJ" | "MST" | "atexit") {
                return place;
            }
            * { continue; }
        */
    }
    return NULL;
}

// A collection's numbers are checked and converted in one pass, which a scanner's rule cannot do.
// Each take_ function moves `*at` past what it reads, and is false if that is not there.

SCAN_READER bool take_number(const char **at, int64_t unit, int64_t *number) {
    return scan_is_digit(**at) && (*number = scan_take_grouped(at, unit)) >= 0;
}

// "12,259K", with or without a sign, and then `next`. Less than nothing counts as nothing.
SCAN_READER bool take_size(const char **at, char next, int64_t *size) {
    bool is_negative = **at == '-';
    *at += is_negative || **at == '+';
    if (!take_number(at, SCAN_KIB, size) || (*at)[0] != 'K' || (*at)[1] != next)
        return false;
    *at += 2;
    *size = is_negative ? 0 : *size;
    return true;
}

// From the heap's size on.
static bool take_figures(const char **cursor, const char *end, struct message *message) {
    const char *at = *cursor;
    int64_t unused;
    if (!take_size(&at, '(', &message->before) || !take_size(&at, ')', &message->slop))
        return false;
    // BC gives the size of its code too.
    message->is_bc = scan_take_text(&at, end, GCS_TEXT("["));
    if ((message->is_bc && !take_size(&at, ']', &unused)) ||
        !scan_take_text(&at, end, GCS_TEXT("; free ")) || !take_size(&at, '(', &message->freed) ||
        !take_size(&at, ')', &unused) || !scan_take_text(&at, end, GCS_TEXT(" ")) ||
        !take_number(&at, GCS_MILLISECOND, &message->spent) ||
        !scan_take_text(&at, end, GCS_TEXT("ms")))
        return false;
    if (*at == '[')
        at += strspn(at, "[0123456789%]");
    if (!scan_take_text(&at, end, GCS_TEXT(" @ ")) ||
        !take_number(&at, GCS_MILLISECOND, &message->clock))
        return false;
    *cursor = at;
    return true;
}

// Returns how far it read, or NULL if the message is not understood.
static const char *read_message(struct decoder *decoder, const char *cursor, const char *end) {
    struct message message = {.place = scan_take_whole(&cursor)};
    const char *marker, *peak, *code_size, *allocated, *spent, *colon = cursor;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        ":" [A-Za-z]{3} digit* " @ " {
            message.is_major = colon[1] == 'M';
            if (!take_figures(&cursor, end, &message))
                return NULL;
            add_collection(decoder, &message);
            return cursor;
        }
        ":atexit peak " @peak kilobytes overhead? (@code_size code)? "; alloc " @allocated kilobytes
        "; major " grouped "; minor " grouped "; " @spent grouped "ms" {
            // In BC each place has a heap of its own, and ends before the process does.
            if (message.place == 0)
                add_exit(decoder, code_size != NULL, kilobytes_at(peak), kilobytes_at(allocated),
                         scan_take_grouped(&spent, GCS_MILLISECOND));
            return cursor;
        }
        * { return NULL; }
    */
}

static bool recognise(struct gcs_text sample) {
    return find_message(sample.bytes, sample.bytes + sample.length) != NULL;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    decoder->input = input;
    return decoder;
}

static void feed(void *state, const char *begin, const char *end) {
    struct decoder *decoder = state;
    for (const char *at = begin; (at = find_message(at, end));) {
        const char *rest = read_message(decoder, at, end);
        if (!rest)
            decoder->input->not_understood(decoder->input, scan_line_start(begin, at));
        at = rest ? rest : at;
    }
}

static void finish(void *decoder) {
    close_run(decoder);
    free(decoder);
}

const struct log_format racket_log = {
    .title = "Racket debug@GC log",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
