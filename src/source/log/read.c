#include "source/log/read.h"

#include <errno.h>
#include <stdio.h>

#include "source/log/cleaner.h"

enum { BLOCK_SIZE = 128 << 10 };

struct reader {
    struct log_input input;
    struct gcs_sink sink, *audience;
    struct cleaner cleaner;
    const char *path;
    int64_t runs, lines;
};

static struct gcs_stream *open_run(struct gcs_sink *sink) {
    struct reader *reader = (struct reader *)((char *)sink - offsetof(struct reader, sink));
    struct gcs_stream *stream = reader->audience->open(reader->audience);
    gcs_send_detail(stream, GCS_DETAIL_FILE, gcs_text_of(reader->path));
    reader->runs++;
    return stream;
}

static void not_understood(struct log_input *input, const char *line) {
    struct reader *reader = (struct reader *)input;
    char note[80];
    snprintf(note, sizeof note, "Line %lld was not understood.",
             (long long)(reader->lines + cleaner_lines_before(&reader->cleaner, line) + 1));
    gcs_send_note(reader->sink.command, note);
}

static void decode(struct reader *reader, FILE *file) {
    static char block[BLOCK_SIZE];
    struct gcs_text text = {block, fread(block, 1, sizeof block, file)};
    const struct log_format *binary = format_of(text, true);
    void *decoder = binary ? binary->start(&reader->input) : NULL;
    for (; text.length > 0 && !has_failed(reader->input.problem);
         text.length = fread(block, 1, sizeof block, file)) {
        if (binary)
            binary->feed(decoder, block, block + text.length);
        else
            cleaner_add(&reader->cleaner, text);
        reader->lines += count_lines(text);
    }
    if (binary)
        binary->finish(decoder);
    cleaner_finish(&reader->cleaner);
}

bool read_logs(struct log_request *request, struct audience *audience, struct problem *problem) {
    for (char *const *path = request->paths; *path; path++) {
        struct problem cause = {""};
        struct reader reader = {.input = {&reader.sink, not_understood, &cause},
                                .sink = *audience->sink,
                                .audience = audience->sink,
                                .cleaner.decoding.input = &reader.input,
                                .path = *path};
        reader.sink.open = open_run;
        FILE *file = strcmp(*path, "-") == 0 ? stdin : fopen(*path, "re");
        if (!file)
            return fail(problem, "cannot read %s: %s", *path, strerror(errno));
        decode(&reader, file);
        fclose(file);
        if (reader.runs == 0)
            fail(&cause, "it is not a GC log");
        if (has_failed(&cause))
            return fail(problem, "cannot read %s: %s", *path, cause.text);
    }
    return true;
}
