#include "source/log/stamp.h"

#include <errno.h>
#include <stdlib.h>

#include "core/clock.h"
#include "runtimes/scan.h"
#include "source/log/cleaner.h"
#include "source/log/wrapper.h"

enum { SEARCH_MAX = 256 << 10, SERIAL_SEARCH_MAX = 32 << 10 };

// Stands in for the sink, and keeps the latest of each clock that it hears.
struct listener {
    struct gcs_stream stream;
    struct gcs_sink sink;
    struct log_input input;
    struct stamp stamp;
    int64_t time, cpu, thread;
};

static void hear(struct gcs_stream *stream, const struct gcs_event *event) {
    struct listener *listener = (struct listener *)stream;
    struct stamp *stamp = &listener->stamp;
    if (gcs_event_get(event, GCS_TIME) >= listener->time) {
        listener->time = gcs_event_get(event, GCS_TIME);
        stamp->calendar = gcs_event_get(event, GCS_UNIX_TIME);
    }
    listener->thread = gcs_max(listener->thread, gcs_event_get(event, GCS_THREAD));
    if (event->type == GCS_EVENT_PHASE)
        listener->cpu = gcs_max(listener->cpu, gcs_event_get(event, GCS_CPU));
    if (event->type == GCS_EVENT_PID)
        stamp->pid = gcs_event_get(event, GCS_AMOUNT);
    if (event->type == GCS_EVENT_COLLECTION) {
        stamp->serial = gcs_event_get(event, GCS_SERIAL);
        stamp->may_lag =
            !(event->flags & GCS_PAUSED) && gcs_text_equal(event->name, GCS_TEXT("major"));
    }
    stamp->finishes |= event->type == GCS_EVENT_FINISHED;
}

static struct gcs_stream *open_listener(struct gcs_sink *sink) {
    struct listener *listener = (struct listener *)((char *)sink - offsetof(struct listener, sink));
    listener->stamp.opens_run = true;
    return &listener->stream;
}

static void ignore_miss(struct log_input *input, const char *line) {
    (void)input;
    (void)line;
}

static void start_listening(struct listener *listener, struct problem *problem) {
    *listener = (struct listener){.stream = {hear},
                                  .sink = {open_listener, &listener->stream, false},
                                  .input = {&listener->sink, ignore_miss, problem}};
    listener->time = listener->cpu = listener->thread = GCS_UNKNOWN;
    listener->stamp.calendar = listener->stamp.serial = listener->stamp.pid = GCS_UNKNOWN;
}

const struct log_format *stamp_format(const struct log_file *file, int64_t limit,
                                      struct problem *problem) {
    struct listener listener;
    start_listening(&listener, problem);
    struct cleaner cleaner = {.decoding.input = &listener.input};
    const struct decoding *decoding = &cleaner.decoding;
    const struct log_format *format = NULL;
    size_t size = STAMP_LINE_MAX;
    for (int64_t offset = file->begin; !format && offset < file->end &&
                                       (int64_t)decoding->preamble <= limit && !has_failed(problem);
         size = LOG_BLOCK_SIZE) {
        char *block = cleaner_room(&cleaner, size);
        ssize_t length = log_file_read(file, block, size, offset, file->end);
        if (length <= 0) {
            fail(problem, "%s", length < 0 ? strerror(errno) : "it was cut short while being read");
            break;
        }
        if (offset == file->begin &&
            (format = format_of((struct gcs_text){block, (size_t)length}, true)))
            break;
        cleaner_take(&cleaner, (size_t)length);
        if ((offset += length) == file->end)
            cleaner_end_line(&cleaner);
        format = decoding_format(decoding);
    }
    cleaner_finish(&cleaner);
    return format;
}

static struct gcs_text line_at(struct stamper *stamper, int64_t offset) {
    uint64_t skipped = (uint64_t)(offset - stamper->offset);
    if (skipped >= stamper->length ||
        !memchr(stamper->bytes + skipped, '\n', stamper->length - skipped)) {
        ssize_t length = log_file_read(stamper->file, stamper->bytes, sizeof stamper->bytes, offset,
                                       stamper->file->end);
        stamper->offset = offset;
        stamper->length = (size_t)gcs_max(length, 0);
        end_lines_at_returns(stamper->bytes, stamper->length);
        skipped = 0;
    }
    const char *line = stamper->bytes + skipped;
    return gcs_text_between(line, scan_next_line(line, stamper->bytes + stamper->length));
}

// The rest of the file counts as one line if it cannot be read.
static int64_t line_end(const struct stamper *stamper, int64_t offset, struct gcs_text line) {
    return line.length > 0 ? offset + (int64_t)line.length : stamper->file->end;
}

static void decode_alone(const struct log_format *format, struct gcs_text text,
                         struct log_input *input) {
    char line[STAMP_LINE_MAX + 1];
    memcpy(line, text.bytes, text.length);
    line[text.length] = '\n';
    void *decoder = format->start(input);
    format->feed(decoder, line, line + text.length + 1);
    format->finish(decoder);
}

struct stamp stamp_line(struct stamper *stamper, int64_t offset) {
    struct gcs_text raw = line_at(stamper, offset);
    char line[STAMP_LINE_MAX + 1];
    size_t length = make_spaces_plain(line, scrub(memcpy(line, raw.bytes, raw.length), raw.length));
    if (length == 0 || line[length - 1] != '\n')
        line[length++] = '\n';
    struct buffer scratch = {0};
    struct unwrapped unwrapped;
    unwrap((struct gcs_text){line, length}, &scratch, &unwrapped);

    struct problem problem;
    problem.text[0] = '\0';
    struct listener listener;
    start_listening(&listener, &problem);
    decode_alone(stamper->file->format, unwrapped.text, &listener.input);

    struct stamp stamp = listener.stamp;
    stamp.begin = offset;
    stamp.end = line_end(stamper, offset, raw);
    int64_t clock = gcs_min(listener.time >= 0 ? listener.time : listener.cpu, SCAN_MAX);
    int64_t count = stamp.may_lag ? GCS_UNKNOWN : scan_multiply(stamp.serial, GCS_SECOND);
    stamp.key = stamper->file->has_no_clock ? count : clock;
    stamp.by_worker = listener.thread > 0;
    stamp.writer = (uint64_t)stamp.pid * 1000003 + (uint64_t)listener.thread;
    for (size_t i = 0; i < unwrapped.speaker.length; i++)
        stamp.writer = stamp.writer * 131 + (uint8_t)unwrapped.speaker.bytes[i];
    free(scratch.bytes);
    return stamp;
}

static int64_t line_start_from(struct stamper *stamper, int64_t offset) {
    return offset <= stamper->file->begin
               ? stamper->file->begin
               : line_end(stamper, offset - 1, line_at(stamper, offset - 1));
}

bool stamp_after(struct stamper *stamper, int64_t from, int64_t to, struct stamp *found) {
    to = gcs_min(to, from + SEARCH_MAX);
    for (int64_t offset = line_start_from(stamper, from); offset < to; offset = found->end)
        if ((*found = stamp_line(stamper, offset)).key >= 0)
            return true;
    return false;
}

static bool is_hole(struct stamper *stamper, int64_t offset) {
    struct gcs_text text = line_at(stamper, offset);
    return text.length > 0 && text.bytes[0] == '\0';
}

bool stamp_first(struct stamper *stamper, int64_t from, int64_t to, struct stamp *found) {
    // Copy-and-truncate may have left a hole of any size.
    while (!stamp_after(stamper, from, to, found))
        if (!is_hole(stamper, from + SEARCH_MAX - 1) || (from += SEARCH_MAX) >= to)
            return false;
    to = gcs_min(to, found->end + SERIAL_SEARCH_MAX);
    for (struct stamp next = *found;
         found->serial < 0 && stamp_after(stamper, next.end, to, &next);) {
        found->serial = next.serial;
        found->may_lag = next.may_lag;
    }
    return true;
}

bool stamp_last(struct stamper *stamper, int64_t from, int64_t to, struct stamp *found) {
    bool any = false;
    int64_t serial = GCS_UNKNOWN;
    for (int64_t span = STAMP_LINE_MAX / 2; span <= (any ? SERIAL_SEARCH_MAX : SEARCH_MAX);
         span *= 4) {
        struct stamp next = {.end = gcs_max(from, to - span)};
        while (stamp_after(stamper, next.end, to, &next)) {
            serial =
                next.serial < 0 || (next.may_lag && next.serial < serial) ? serial : next.serial;
            *found = next;
            any = true;
        }
        if (serial >= 0 || to - span <= from)
            break;
    }
    found->serial = serial;
    return any;
}

void stamp_close_in(struct stamper *stamper, struct stamp *low, struct stamp *high, int64_t key) {
    bool low_is_below = low->key < key;
    for (int64_t limit = high->begin; low->end < limit;) {
        int64_t middle = low->end + (limit - low->end) / 2;
        struct stamp found;
        if (!stamp_after(stamper, middle, limit, &found)) {
            limit = middle;
        } else if ((found.key < key) == low_is_below) {
            *low = found;
        } else {
            *high = found;
            limit = middle;
        }
    }
}
