// The lines of the script gc_hook.rb, and of our layout that is named after it:
//     [1798887655.576464:   4] MAJOR GC (nofree,newobj) took 0.006s (0.002s cpu)  live: ...
// They end with the live and the free slots, before and after. A "-" is a value that is not known.
#include <stdlib.h>

#include "runtimes/log_format.h"
#include "runtimes/ruby/collection.h"
#include "runtimes/scan.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */

struct decoder {
    struct log_input *input;
    struct gcs_stream *stream; // NULL between runs
    int64_t last_serial;
};

struct heading {
    const char *time, *serial, *kind;
};

// A line gives all the pauses of a collection as one, to the millisecond.
static const struct {
    enum gcs_field field;
    enum gcs_accuracy accuracy;
} accuracies[] = {
    {GCS_GC_CPU, GCS_COARSE},        {GCS_GC_ELAPSED, GCS_COARSE},
    {GCS_PAUSES_TOTAL, GCS_COARSE},  {GCS_PAUSES_COUNT, GCS_LOWER_BOUND},
    {GCS_PAUSES_MAX, GCS_ESTIMATE},  {GCS_PAUSES_MIN, GCS_ESTIMATE},
    {GCS_PAUSES_MEAN, GCS_ESTIMATE}, {GCS_PAUSES_STDDEV, GCS_ESTIMATE},
    {GCS_PAUSES_P50, GCS_ESTIMATE},  {GCS_PAUSES_P90, GCS_ESTIMATE},
    {GCS_PAUSES_P99, GCS_ESTIMATE},  {GCS_PAUSES_P999, GCS_ESTIMATE},
};

static void open_run(struct decoder *decoder) {
    struct gcs_stream *stream = decoder->stream = decoder->input->sink->open(decoder->input->sink);
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, GCS_TEXT("ruby"));
    ruby_declare_collections(stream);
    for (size_t i = 0; i < GCS_COUNT_OF(accuracies); i++)
        gcs_send_accuracy(stream, accuracies[i].field, accuracies[i].accuracy);
}

static void close_run(struct decoder *decoder) {
    if (decoder->stream)
        gcs_send_mark(decoder->stream, GCS_EVENT_CLOSE);
    decoder->stream = NULL;
}

static void add_collection(struct decoder *decoder, const struct gcs_event *event) {
    int64_t serial = gcs_event_get(event, GCS_SERIAL);
    if (serial <= decoder->last_serial)
        close_run(decoder);
    if (!decoder->stream)
        open_run(decoder);
    else if (serial - decoder->last_serial > 1)
        gcs_send_amount(decoder->stream, GCS_EVENT_LOST, serial - decoder->last_serial - 1);
    decoder->last_serial = serial;
    gcs_send(decoder->stream, event);
}

// Returns what follows the next heading, or NULL.
static const char *find_heading(const char *begin, const char *end, struct heading *heading) {
    for (const char *at = begin; (at = memchr(at, '[', (size_t)(end - at))); at++) {
        const char *marker, *time, *serial, *kind, *cursor = at;
        /*!stags:re2c format = "SCAN_TAG(@@);"; */
        /*!local:re2c
            "[" (@time decimal | "-") ":" " "* @serial digit{1,18} "] "
            @kind ("minor gc" | "MAJOR GC") {
                *heading = (struct heading){time, serial, kind};
                return cursor;
            }
            * { continue; }
        */
    }
    return NULL;
}

// Returns where it stopped reading, or NULL if the line is not understood.
static const char *read_collection(struct gcs_event *event, const struct heading *heading,
                                   const char *cursor) {
    const char *marker, *cause, *cause_end, *elapsed, *cpu, *immediate;
    const char *live_before, *live_after, *free_before, *free_after;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        arrow = spaces "->" spaces;

        " (" " "* (@cause [a-z_,]+ | "-")? @cause_end ") took " (@elapsed decimal | "-") "s ("
        (@cpu decimal | "-") "s cpu)"
        spaces "live:" spaces (@live_before whole | "-") arrow (@live_after whole | "-")
        spaces "free:" spaces (@free_before whole | "-") arrow (@free_after whole | "-")
        (spaces @immediate "+immediate_sweep")? { goto matched; }
        * { return NULL; }
    */
matched:
    gcs_event_init(event, GCS_EVENT_COLLECTION);
    event->flags = GCS_PAUSED | (*heading->kind == 'M' ? GCS_MAJOR : 0) |
                   (immediate ? GCS_IMMEDIATE_SWEEP : 0);
    event->name = gcs_text_of(ruby_kind(event->flags));
    if (cause)
        ruby_set_cause(event, gcs_text_between(cause, cause_end));
    int64_t time = scan_scaled(heading->time, GCS_SECOND);
    gcs_event_set(event, GCS_TIME, time);
    gcs_event_set(event, GCS_UNIX_TIME, time);
    gcs_event_set(event, GCS_SERIAL, scan_whole(heading->serial));
    gcs_event_set(event, GCS_ELAPSED, scan_scaled(elapsed, GCS_SECOND));
    gcs_event_set(event, GCS_CPU, scan_scaled(cpu, GCS_SECOND));
    gcs_event_set(event, GCS_LIVE_SLOTS_BEFORE, scan_whole(live_before));
    gcs_event_set(event, GCS_LIVE_SLOTS_AFTER, scan_whole(live_after));
    gcs_event_set(event, GCS_FREE_SLOTS_BEFORE, scan_whole(free_before));
    gcs_event_set(event, GCS_FREE_SLOTS_AFTER, scan_whole(free_after));
    return cursor;
}

static bool recognise(struct gcs_text sample) {
    return find_heading(sample.bytes, sample.bytes + sample.length, &(struct heading){0}) != NULL;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    decoder->input = input;
    return decoder;
}

static void feed(void *state, const char *begin, const char *end) {
    struct decoder *decoder = state;
    struct heading heading;
    for (const char *at = begin; (at = find_heading(at, end, &heading));) {
        struct gcs_event event;
        const char *rest = read_collection(&event, &heading, at);
        if (rest)
            add_collection(decoder, &event);
        else
            decoder->input->not_understood(decoder->input, scan_line_start(begin, at));
        at = rest ? rest : scan_next_line(at, end);
    }
}

static void finish(void *decoder) {
    close_run(decoder);
    free(decoder);
}

const struct log_format gc_hook_log = {
    .title = "Ruby gc-hook lines",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
