// What Go writes with GODEBUG=gctrace=1, a line for each cycle:
//     gc 5 @0.086s 2%: 0.29+10+0.009 ms clock, 0.59+0.24/0.50/0+0.018 ms cpu, 5->9->4 MB, ... 2 P
// The first and last phases are pauses, and those between are concurrent; Go 1.5 has three of them.
// The sizes are the heap at the start and at the end of marking, and what was marked.
#include <stdlib.h>

#include "runtimes/go/words.h"
#include "runtimes/log_format.h"
#include "runtimes/scan.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */

// Child processes inherit GODEBUG, and no line names its process.
enum { OPEN_RUNS_MAX = 16 };

struct phases {
    int64_t first, concurrent, last;
};

struct cycle {
    int64_t number, time, before, marked;
    struct phases clock, cpu;
    bool is_forced;
};

struct traced_run {
    struct gcs_stream *stream;
    int64_t number, time; // of its latest cycle
    int64_t resumed, last_heap;
};

struct decoder {
    struct log_input *input;
    struct traced_run runs[OPEN_RUNS_MAX]; // the one that was last added to comes first
    size_t run_count;
};

static struct gcs_stream *open_stream(struct gcs_sink *sink, const struct cycle *first) {
    static const enum gcs_field rounded[] = {GCS_BYTES_MAX_HEAP, GCS_BYTES_MAX_LIVE,
                                             GCS_PAUSES_TOTAL,   GCS_PAUSES_MAX,
                                             GCS_GC_ELAPSED,     GCS_CONCURRENT_ELAPSED};
    // Bytes are derived from whole megabytes, and CPU time from the wall clock.
    static const enum gcs_field derived[] = {GCS_BYTES_ALLOCATED, GCS_BYTES_COLLECTED, GCS_GC_CPU,
                                             GCS_CONCURRENT_CPU};
    struct gcs_stream *stream = sink->open(sink);
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, GCS_TEXT("go"));
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    if (first->number == 1)
        gcs_send_phase(stream, GCS_PHASE_MUT, 0, GCS_UNKNOWN);
    gcs_send_accuracies(stream, rounded, GCS_COUNT_OF(rounded), GCS_COARSE);
    gcs_send_accuracies(stream, derived, GCS_COUNT_OF(derived), GCS_ESTIMATE);
    return stream;
}

static bool can_follow(const struct traced_run *run, const struct cycle *cycle) {
    return cycle->number > run->number && cycle->time >= run->time;
}

// The latest run whose next cycle this is; or else the latest run of all, if lines are only
// missing.
static size_t choose_run(struct decoder *decoder, const struct cycle *cycle) {
    struct traced_run *runs = decoder->runs;
    for (size_t i = 0; i < decoder->run_count; i++)
        if (cycle->number == runs[i].number + 1 && can_follow(&runs[i], cycle))
            return i;
    if (decoder->run_count > 0 && can_follow(&runs[0], cycle)) {
        gcs_send_amount(runs[0].stream, GCS_EVENT_LOST, cycle->number - runs[0].number - 1);
        runs[0].last_heap = GCS_UNKNOWN;
        return 0;
    }
    if (decoder->run_count == OPEN_RUNS_MAX)
        gcs_send_mark(runs[--decoder->run_count].stream, GCS_EVENT_CLOSE);
    runs[decoder->run_count] =
        (struct traced_run){.stream = open_stream(decoder->input->sink, cycle),
                            .last_heap = cycle->number == 1 ? 0 : GCS_UNKNOWN};
    return decoder->run_count++;
}

static struct traced_run *bring_to_front(struct decoder *decoder, size_t index) {
    struct traced_run *runs = decoder->runs;
    if (index > 0) {
        struct traced_run chosen = runs[index];
        memmove(&runs[1], &runs[0], index * sizeof *runs);
        runs[0] = chosen;
    }
    return &runs[0];
}

static inline void send_phase(struct traced_run *run, enum gcs_event_type type,
                              struct gcs_text name, int64_t elapsed, int64_t cpu) {
    struct gcs_event event;
    gcs_event_init(&event, type);
    event.name = name;
    gcs_event_set(&event, GCS_TIME, run->resumed);
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_event_set(&event, GCS_CPU, cpu);
    gcs_send(run->stream, &event);
    run->resumed = gcs_add(run->resumed, elapsed);
}

static void add_cycle(struct decoder *decoder, const struct cycle *cycle) {
    struct traced_run *run = bring_to_front(decoder, choose_run(decoder, cycle));
    run->number = cycle->number;
    run->time = cycle->time;
    // A start is given in whole milliseconds, and so may seem to lie in the cycle before.
    int64_t start = run->resumed = gcs_max(run->resumed, cycle->time);
    const struct phases *clock = &cycle->clock;
    const struct phases *cpu = &cycle->cpu;
    send_phase(run, GCS_EVENT_PAUSE, GCS_TEXT(GO_KIND), clock->first, cpu->first);
    // Until Go 1.9 a forced cycle had no concurrent phase, and repeated the last one's CPU time.
    if (clock->concurrent > 0 || !cycle->is_forced)
        send_phase(run, GCS_EVENT_CONCURRENT, GCS_TEXT(GO_CONCURRENT_PHASE), clock->concurrent,
                   cpu->concurrent);
    send_phase(run, GCS_EVENT_PAUSE, GCS_TEXT(GO_KIND), clock->last, cpu->last);

    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = GCS_TEXT(GO_KIND);
    event.flags = GCS_MAJOR | (cycle->is_forced ? GCS_FORCED : 0);
    gcs_event_set(&event, GCS_TIME, start);
    gcs_event_set(&event, GCS_ELAPSED, clock->first + clock->last);
    gcs_event_set(&event, GCS_CPU, cpu->first + cpu->last);
    gcs_event_set(&event, GCS_SERIAL, cycle->number);
    gcs_event_set_heap(&event, &run->last_heap, cycle->before, cycle->marked);
    gcs_event_set(&event, GCS_LIVE, cycle->marked);
    gcs_send(run->stream, &event);
}

// From here on, numbers are checked and converted in one pass, which a scanner's rule cannot do.
// Each take_ function moves `*cursor` past what it reads, and is false if that is not there.

// "0.29+10+0.009" or "0.59+0.24/0.50/0+0.018"
static inline bool take_phases(const char **cursor, struct phases *result) {
    const char *at = *cursor;
    struct phases phases = {0};
    for (int count = 1;; count++, at++) {
        int64_t length = scan_is_digit(*at) ? scan_take_scaled(&at, GCS_MILLISECOND) : GCS_UNKNOWN;
        if (length < 0)
            return false;
        phases.concurrent = gcs_add(phases.concurrent, phases.last);
        if (count == 1)
            phases.first = length;
        else
            phases.last = length;
        if (*at != '+' && *at != '/') {
            *cursor = at;
            *result = phases;
            return count >= 3;
        }
    }
}

static inline bool take_megabytes(const char **cursor, int64_t *size) {
    const char *first = *cursor;
    *size = scan_take_count(cursor, SCAN_MIB);
    return *cursor > first;
}

// Go writes a line in many pieces, so the program's output may break in, or the log end. What has
// been read by then still counts.
static void read_rest(struct cycle *cycle, const char *at, const char *end) {
    struct phases cpu;
    int64_t at_start, before, marked;
    if (!scan_take_text(&at, end, GCS_TEXT(", ")) || !take_phases(&at, &cpu) ||
        !scan_take_text(&at, end, GCS_TEXT(" ms cpu")))
        return;
    cycle->cpu = cpu;
    if (scan_take_text(&at, end, GCS_TEXT(", ")) && take_megabytes(&at, &at_start) &&
        scan_take_text(&at, end, GCS_TEXT("->")) && take_megabytes(&at, &before) &&
        scan_take_text(&at, end, GCS_TEXT("->")) && take_megabytes(&at, &marked) &&
        scan_take_text(&at, end, GCS_TEXT(" MB"))) {
        cycle->before = before;
        cycle->marked = marked;
    }
    const char *remark = memchr(at, '(', (size_t)(end - at));
    cycle->is_forced = remark && scan_take_text(&remark, end, GCS_TEXT("(forced)"));
}

// `cursor` is at the cycle's number.
static bool read_cycle(struct decoder *decoder, const char *cursor, const char *end) {
    struct cycle cycle = {.number = scan_take_whole(&cursor),
                          .before = GCS_UNKNOWN,
                          .marked = GCS_UNKNOWN,
                          .cpu = {GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN}};
    cursor += strlen(" @");
    cycle.time = scan_take_scaled(&cursor, GCS_SECOND);
    const char *marker;
    /*!local:re2c
        "s " "-"? whole "%" (" (" [a-z ]+ ")")? ": " {
            if (cycle.number < 0 || cycle.time < 0 || !take_phases(&cursor, &cycle.clock) ||
                !scan_take_text(&cursor, end, GCS_TEXT(" ms clock")))
                return false;
            read_rest(&cycle, cursor, end);
            add_cycle(decoder, &cycle);
            return true;
        }
        * { return false; }
    */
}

// Where the next cycle's number stands, or NULL.
static const char *find_cycle(const char *begin, const char *end) {
    for (const char *at = begin; (at = scan_find_byte(at, end, 'g')); at++) {
        const char *marker, *number, *cursor = at;
        /*!stags:re2c format = "SCAN_TAG(@@);"; */
        /*!local:re2c
            "gc " "#"? @number whole " @" digit { return number; }
            * { continue; }
        */
    }
    return NULL;
}

static bool recognise(struct gcs_text sample) {
    return find_cycle(sample.bytes, sample.bytes + sample.length) != NULL;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    decoder->input = input;
    return decoder;
}

static void feed(void *state, const char *begin, const char *end) {
    struct decoder *decoder = state;
    for (const char *at = begin, *next = NULL; (at = find_cycle(at, end)); at = next) {
        next = scan_next_line(at, end);
        if (!read_cycle(decoder, at, next))
            decoder->input->not_understood(decoder->input, scan_line_start(begin, at));
    }
}

static void finish(void *state) {
    struct decoder *decoder = state;
    while (decoder->run_count > 0)
        gcs_send_mark(decoder->runs[--decoder->run_count].stream, GCS_EVENT_CLOSE);
    free(decoder);
}

const struct log_format gctrace_log = {
    .title = "Go gctrace log",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
