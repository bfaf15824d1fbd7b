// Saved gc-messages and gc-summary, alone or together, and MPL's summary. This file tells the runs
// apart; messages.c and summary.c give the lines their meaning.
#include <stdlib.h>

#include "runtimes/log_format.h"
#include "runtimes/mlton/messages.h"
#include "runtimes/scan.h"
#include "system/memory.h"

#define MPL_JSON_START GCS_TEXT("{ \"perThread\" : [{ \"gcStats\"")

enum form { SUMMARY_ALONE, WITH_MESSAGES, MPL };

struct decoder {
    struct log_input *input;
    struct gcs_stream *stream; // NULL between runs
    enum form form;
    struct mlton_messages messages;
    struct mlton_summary summary;
    int64_t thread; // of the section of MPL's summary that is being read
};

static void close_run(struct decoder *decoder) {
    struct gcs_stream *stream = decoder->stream;
    if (!stream)
        return;
    if (decoder->form == WITH_MESSAGES) {
        mlton_messages_finish(&decoder->messages, &decoder->summary);
    } else if (decoder->form == MPL) {
        mpl_summary_send(&decoder->summary, decoder->thread, stream);
        if (decoder->summary.is_whole)
            gcs_send_mark(stream, GCS_EVENT_FINISHED);
    } else {
        mlton_summary_send(&decoder->summary, NULL, stream);
    }
    if (decoder->form != WITH_MESSAGES)
        mlton_withdraw_pauses(stream);
    gcs_send_mark(stream, GCS_EVENT_CLOSE);
    decoder->stream = NULL;
    mlton_summary_clear(&decoder->summary);
}

static void open_run(struct decoder *decoder, enum form form) {
    close_run(decoder);
    struct gcs_stream *stream = decoder->stream = decoder->input->sink->open(decoder->input->sink);
    decoder->form = form;
    decoder->thread = GCS_UNKNOWN;
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, GCS_TEXT("mlton"));
    if (form == WITH_MESSAGES)
        mlton_messages_start(&decoder->messages, stream);
    if (form == MPL) {
        gcs_send_detail(stream, GCS_DETAIL_COLLECTOR, GCS_TEXT("MPL"));
        gcs_send_note(stream, "MPL's summary leaves out its concurrent collections.");
        // Until a row shows them.
        gcs_send_accuracy(stream, GCS_COLLECTIONS_COUNT, GCS_ABSENT);
        gcs_send_accuracy(stream, GCS_GC_CPU, GCS_ABSENT);
    }
}

static bool is_reading(const struct decoder *decoder, enum form form) {
    return decoder->stream && decoder->form == form;
}

static void take_message(struct decoder *decoder, const char *line, const char *text) {
    struct mlton_message message = mlton_read_message(text);
    if (message.type == MLTON_MESSAGE_GARBLED)
        decoder->input->not_understood(decoder->input, line);
    bool continues = is_reading(decoder, WITH_MESSAGES) && decoder->summary.next_entry == 0;
    bool restarts =
        message.type == MLTON_RUNTIME_STARTS ||
        (message.type == MLTON_PAUSE_STARTS && message.amount <= decoder->messages.last_number);
    if (message.type <= MLTON_COLLECTED && (restarts || !continues))
        open_run(decoder, WITH_MESSAGES);
    else if (!continues)
        return;
    mlton_messages_add(&decoder->messages, &message);
}

static void start_thread(struct decoder *decoder, int64_t thread) {
    if (!is_reading(decoder, MPL) || thread <= decoder->thread)
        open_run(decoder, MPL);
    mpl_summary_send(&decoder->summary, decoder->thread, decoder->stream);
    mlton_summary_clear(&decoder->summary);
    decoder->thread = thread;
}

static void take_summary_line(struct decoder *decoder, const char *text, struct mlton_line line) {
    if (line.entry == MLTON_GARBLED) {
        decoder->input->not_understood(decoder->input, text);
    } else if (line.entry == MPL_THREAD) {
        start_thread(decoder, line.amount);
    } else if (line.entry <= MLTON_HEADING) {
        bool is_new = !decoder->stream || mlton_summary_is_left_by(&decoder->summary, &line);
        // Many a program prints a line like this one of its own.
        if (line.entry == MLTON_TOTAL_TIME && (is_new || decoder->summary.next_entry == 0))
            return;
        if (is_new)
            open_run(decoder, SUMMARY_ALONE);
        mlton_summary_add(&decoder->summary, &line);
        if (line.is_last && decoder->form != MPL)
            close_run(decoder);
    }
}

static void take_json(struct decoder *decoder, const char *line, const char *json) {
    open_run(decoder, MPL);
    for (struct mlton_line entry; (entry = mpl_read_json(&json)).entry != MLTON_OTHER_TEXT;) {
        if (entry.entry == MLTON_GARBLED)
            decoder->input->not_understood(decoder->input, line);
        else if (entry.entry == MPL_THREAD)
            start_thread(decoder, decoder->thread + 1);
        else
            mlton_summary_add(&decoder->summary, &entry);
    }
    close_run(decoder);
}

// Within a summary the program's own text may stand before any line, and elsewhere before the
// first.
static struct mlton_line find_summary_line(const char *line, const char *next, bool in_summary) {
    struct mlton_line found = mlton_read_summary_line(line);
    if (found.entry != MLTON_OTHER_TEXT)
        return found;
    if (!in_summary) {
        const char *heading = scan_find(line, next, GCS_TEXT("GC type"));
        return heading ? mlton_read_summary_line(heading) : found;
    }
    enum { LONGEST_LINE = 128 };
    const char *at = next - line > LONGEST_LINE ? next - LONGEST_LINE : line;
    for (; at < next && found.entry == MLTON_OTHER_TEXT; at++)
        found = mlton_read_summary_line(at);
    return found;
}

static const char *find_message(const char *line, const char *next) {
    struct gcs_text prefix = MLTON_MESSAGE_PREFIX;
    bool is_first =
        (size_t)(next - line) > prefix.length && memcmp(line, prefix.bytes, prefix.length) == 0;
    const char *found = is_first ? line : scan_find(line, next, prefix);
    return found ? found + prefix.length : NULL;
}

static void feed(void *state, const char *begin, const char *end) {
    struct decoder *decoder = state;
    for (const char *line = begin, *next; line < end; line = next) {
        next = scan_next_line(line, end);
        const char *found = find_message(line, next);
        if (found)
            take_message(decoder, line, found);
        else if ((found = scan_find(line, next, MPL_JSON_START)) != NULL)
            take_json(decoder, line, found);
        else
            take_summary_line(
                decoder, line,
                find_summary_line(line, next,
                                  decoder->summary.next_entry > 0 && !decoder->summary.is_whole));
    }
}

static bool recognise(struct gcs_text sample) {
    const char *end = sample.bytes + sample.length;
    for (const char *line = sample.bytes, *next; line < end; line = next) {
        next = scan_next_line(line, end);
        const char *message = find_message(line, next);
        if (message && mlton_read_message(message).type <= MLTON_COLLECTED)
            return true;
        int entry = find_summary_line(line, next, false).entry;
        if (entry == MLTON_HEADING || entry == MLTON_MARK_COMPACT || entry == MLTON_HASH_CONSED ||
            scan_find(line, next, MPL_JSON_START))
            return true;
    }
    return false;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    decoder->input = input;
    mlton_summary_clear(&decoder->summary);
    return decoder;
}

static void finish(void *decoder) {
    close_run(decoder);
    free(decoder);
}

const struct log_format mlton_log = {
    .title = "MLton gc-summary or gc-messages",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
