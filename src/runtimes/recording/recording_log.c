// gcstats's own recordings. docs/formats.md describes the file.
#include <stdlib.h>

#include "core/wire.h"
#include "runtimes/log_format.h"
#include "system/memory.h"

enum {
    HEADER_SIZE = sizeof GCS_RECORDING_MAGIC, // the version stands where the string's NUL would
    RECORD_MAX = 2 * GCS_VARINT_MAX + GCS_WIRE_MAX,
};

struct replay {
    struct log_input *input;
    struct gcs_stream **streams; // process N is at N - 1; NULL once closed
    size_t count, capacity;
    bool has_header, has_end;
    uint64_t offset;
    unsigned char partial[2 * RECORD_MAX]; // a record that was cut between two reads
    size_t partial_length;
};

static bool is_recording(struct gcs_text sample) {
    return sample.length >= HEADER_SIZE - 1 &&
           memcmp(sample.bytes, GCS_RECORDING_MAGIC, HEADER_SIZE - 1) == 0;
}

static void *start_replay(struct log_input *input) {
    struct replay *replay = allocate(1, sizeof *replay);
    replay->input = input;
    return replay;
}

// NULL for a number that cannot come next.
static struct gcs_stream *stream_of(struct replay *replay, uint64_t process) {
    struct gcs_sink *sink = replay->input->sink;
    if (process == 0)
        return sink->command;
    if (process == replay->count + 1) {
        replay->streams = make_room(replay->streams, &replay->capacity, replay->count,
                                    sizeof(struct gcs_stream *));
        replay->streams[replay->count++] = sink->open(sink);
        // The report is to be the recorded one, which did not come from this file.
        gcs_send_detail(replay->streams[process - 1], GCS_DETAIL_FILE, GCS_TEXT(""));
    }
    return process <= replay->count ? replay->streams[process - 1] : NULL;
}

static bool deliver(struct replay *replay, uint64_t process, const unsigned char *bytes,
                    size_t length) {
    struct gcs_event event;
    struct gcs_stream *stream =
        gcs_wire_decode(&event, bytes, length) ? stream_of(replay, process) : NULL;
    if (!stream || replay->has_end)
        return false;
    replay->has_end = event.type == GCS_EVENT_CLOSE && process == 0;
    if (!replay->has_end)
        gcs_send(stream, &event);
    if (event.type == GCS_EVENT_CLOSE && process > 0)
        replay->streams[process - 1] = NULL;
    return true;
}

// The bytes taken: 0 if more are needed, or if the file is refused.
static size_t take_record(struct replay *replay, const unsigned char *start,
                          const unsigned char *end) {
    struct problem *problem = replay->input->problem;
    if (!replay->has_header) {
        replay->has_header = end - start >= HEADER_SIZE;
        if (replay->has_header && start[HEADER_SIZE - 1] != GCS_RECORDING_VERSION)
            return fail(problem, "this recording is of version %d, from a later gcstats",
                        start[HEADER_SIZE - 1]);
        return replay->has_header ? HEADER_SIZE : 0;
    }
    uint64_t process = 0;
    uint64_t length = 0;
    const unsigned char *at = gcs_varint_decode(start, end, &process);
    at = at ? gcs_varint_decode(at, end, &length) : NULL;
    if (at ? length <= GCS_WIRE_MAX && length > (size_t)(end - at)
           : end - start < 2 * GCS_VARINT_MAX)
        return 0;
    if (!at || length > GCS_WIRE_MAX || !deliver(replay, process, at, length))
        return fail(problem, "this recording is damaged at byte %llu",
                    (unsigned long long)replay->offset);
    return (size_t)(at - start) + length;
}

static const unsigned char *take_records(struct replay *replay, const unsigned char *at,
                                         const unsigned char *end) {
    for (size_t taken = 0; at < end && (taken = take_record(replay, at, end)) > 0; at += taken)
        replay->offset += taken;
    return at;
}

static void feed_replay(void *decoder, const char *begin, const char *end) {
    struct replay *replay = decoder;
    while (begin < end && !has_failed(replay->input->problem)) {
        if (replay->partial_length == 0)
            begin = (const char *)take_records(replay, (const unsigned char *)begin,
                                               (const unsigned char *)end);
        size_t kept = replay->partial_length;
        size_t added = (size_t)gcs_min(end - begin, RECORD_MAX);
        memcpy(replay->partial + kept, begin, added);
        size_t taken =
            (size_t)(take_records(replay, replay->partial, replay->partial + kept + added) -
                     replay->partial);
        // Once past the cut record, the rest is read where it lies.
        replay->partial_length = taken > 0 ? 0 : kept + added;
        begin += taken > 0 ? taken - kept : added;
    }
}

static void finish_replay(void *decoder) {
    struct replay *replay = decoder;
    if (!replay->has_end && !has_failed(replay->input->problem))
        gcs_send_note(replay->input->sink->command,
                      "The recording was cut off; this is what it holds.");
    for (size_t i = 0; i < replay->count; i++)
        if (replay->streams[i])
            gcs_send_mark(replay->streams[i], GCS_EVENT_CLOSE);
    free(replay->streams);
    free(replay);
}

const struct log_format recording_log = {
    .title = "gcstats's own recordings",
    .binary = true,
    .stands_alone = true,
    .recognise = is_recording,
    .start = start_replay,
    .feed = feed_replay,
    .finish = finish_replay,
};
