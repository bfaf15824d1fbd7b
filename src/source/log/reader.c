#include "source/log/reader.h"

#include <errno.h>
#include <stdlib.h>

#include "core/clock.h"
#include "source/log/limits.h"

struct relay {
    struct gcs_stream stream;
    struct reader *reader;
    struct log_window window;
};

bool cannot_read(struct problem *problem, const char *name, const char *cause) {
    char printable[512];
    return fail(problem, "cannot read %s: %s",
                gcs_printable(printable, sizeof printable, gcs_text_of(name)), cause);
}

static int64_t lines_before_block(const struct reader *reader) {
    if (!reader->file)
        return reader->lines;
    char *block = allocate(LOG_BLOCK_SIZE, 1);
    int64_t lines = 0;
    ssize_t length = 0;
    for (int64_t at = reader->file->begin;
         (length = log_file_read(reader->file, block, LOG_BLOCK_SIZE, at, reader->offset)) > 0;
         at += length)
        lines += count_lines((struct gcs_text){block, (size_t)length});
    free(block);
    return lines;
}

static void count_miss(struct log_input *input, const char *line) {
    struct reader *reader = (struct reader *)input;
    if (reader->misses.count++ > 0)
        return;
    reader->misses.file = format_text("%s", reader->name);
    reader->misses.first_line =
        lines_before_block(reader) + cleaner_lines_before(&reader->cleaner, line) + 1;
}

static void report_misses(struct reader *reader, struct gcs_stream *stream) {
    struct misses *misses = &reader->misses;
    if (misses->count == 0)
        return;
    char *note =
        misses->count == 1
            ? format_text("Line %lld of %s looks like a GC event but was not understood.",
                          (long long)misses->first_line, misses->file)
            : format_text("%lld lines look like GC events but were not understood. The first is "
                          "line %lld of %s.",
                          (long long)misses->count, (long long)misses->first_line, misses->file);
    gcs_send_note(stream, note);
    gcs_send_counter(stream, "lines_not_understood", misses->count, 0);
    free(note);
    free(misses->file);
    *misses = (struct misses){0};
}

static bool has_window(const struct log_request *request) {
    return request->from.kind != BOUND_NONE || request->to.kind != BOUND_NONE;
}

static void close_relay(struct relay *relay, const struct gcs_event *event) {
    struct reader *reader = relay->reader;
    report_misses(reader, relay->window.target);
    reader->request->check_runs(reader->request, &reader->cause);
    if (has_window(reader->request))
        window_pass(&relay->window, event, &reader->cause);
    else
        gcs_send(relay->window.target, event);
    free(relay);
}

static void relay_all(struct gcs_stream *stream, const struct gcs_event *event) {
    struct relay *relay = (struct relay *)stream;
    if (event->type == GCS_EVENT_CLOSE)
        close_relay(relay, event);
    else
        gcs_send(relay->window.target, event);
}

static void relay_window(struct gcs_stream *stream, const struct gcs_event *event) {
    struct relay *relay = (struct relay *)stream;
    if (event->type == GCS_EVENT_CLOSE)
        close_relay(relay, event);
    else
        window_pass(&relay->window, event, &relay->reader->cause);
}

static struct gcs_stream *open_run(struct gcs_sink *sink) {
    struct reader *reader = (struct reader *)((char *)sink - offsetof(struct reader, sink));
    const struct log_request *request = reader->request;
    if (++reader->runs > LOG_RUNS_MAX)
        fail(&reader->cause, "there are more runs than the limit of %d", LOG_RUNS_MAX);
    struct gcs_stream *target = reader->audience->sink->open(reader->audience->sink);
    gcs_send_detail(target, GCS_DETAIL_FILE, gcs_text_of(reader->name));
    struct relay *relay = allocate(1, sizeof *relay);
    *relay = (struct relay){{has_window(request) ? relay_window : relay_all},
                            reader,
                            {.from = request->from, .to = request->to, .target = target}};
    return &relay->stream;
}

void reader_open(struct reader *reader, struct log_request *request, struct audience *audience,
                 struct problem *problem) {
    *reader = (struct reader){.input = {&reader->sink, count_miss, &reader->cause},
                              .sink = *audience->sink,
                              .request = request,
                              .audience = audience,
                              .problem = problem,
                              .progress = progress_start(GCS_SECOND),
                              .cleaner.decoding.input = &reader->input};
    reader->sink.open = open_run;
}

static bool is_well(struct reader *reader) {
    reader->request->check_runs(reader->request, &reader->cause);
    return !has_failed(&reader->cause) ||
           cannot_read(reader->problem, reader->name, reader->cause.text);
}

// The block lies in the cleaner's room, which saves copying text.
static bool take_block(struct reader *reader, const char *block, size_t length) {
    if (!reader->begun && (reader->binary = format_of((struct gcs_text){block, length}, true)))
        reader->binary_decoder = reader->binary->start(&reader->input);
    reader->begun = true;
    if (reader->binary)
        reader->binary->feed(reader->binary_decoder, block, block + length);
    else
        cleaner_take(&reader->cleaner, length);
    reader->done += (int64_t)length;
    if (!reader->request->eager)
        progress_show(&reader->progress,
                      reader->total > 0 ? (double)reader->done / (double)reader->total : -1,
                      reader->name);
    return is_well(reader);
}

bool reader_take_range(struct reader *reader, const struct log_file *file, int64_t from,
                       int64_t to) {
    reader->name = file->name;
    reader->file = file;
    for (reader->offset = from;;) {
        char *block = cleaner_room(&reader->cleaner, LOG_BLOCK_SIZE);
        ssize_t length = log_file_read(file, block, LOG_BLOCK_SIZE, reader->offset, to);
        if (length <= 0)
            return length == 0 || cannot_read(reader->problem, file->name, strerror(errno));
        if (!take_block(reader, block, (size_t)length))
            return false;
        reader->offset += length;
    }
}

void reader_begin_stream(struct reader *reader, const char *name) {
    reader->name = name;
    reader->file = NULL;
    reader->lines = reader->total = 0;
}

bool reader_take(struct reader *reader, struct gcs_text bytes) {
    if (bytes.length == 0)
        return true;
    char *block = memcpy(cleaner_room(&reader->cleaner, bytes.length), bytes.bytes, bytes.length);
    bool taken = take_block(reader, block, bytes.length);
    reader->lines += count_lines(bytes);
    return taken;
}

bool reader_end_log(struct reader *reader) {
    if (reader->binary)
        reader->binary->finish(reader->binary_decoder);
    reader->binary = NULL;
    reader->begun = false;
    cleaner_finish(&reader->cleaner);
    return is_well(reader);
}

void reader_close(struct reader *reader) {
    // The recording of a command without a collector has no runs.
    bool was_binary = reader->binary != NULL;
    reader_end_log(reader);
    if (reader->runs == 0 && reader->misses.count > 0) {
        fail(&reader->cause, "line %lld looks like a GC event, but no line was understood",
             (long long)reader->misses.first_line);
        cannot_read(reader->problem, reader->misses.file, reader->cause.text);
    } else if (reader->runs == 0 && reader->name && !was_binary) {
        cannot_read(reader->problem, reader->name, reader->done > 0 ? NOT_A_LOG : EMPTY_FILE);
    }
    report_misses(reader, reader->sink.command);
    progress_clear(&reader->progress);
}
