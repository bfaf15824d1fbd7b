// The events themselves, for `gcstats read`. docs/formats.md describes the file.
#include "core/wire.h"
#include "output/output.h"

static void write_header(struct output *output) {
    fputs(GCS_RECORDING_MAGIC, output->destination.file);
    fputc(GCS_RECORDING_VERSION, output->destination.file);
}

static void write_record(FILE *out, size_t process, const struct gcs_event *event) {
    enum { FRAME_MAX = 2 * GCS_VARINT_MAX };
    unsigned char record[FRAME_MAX + GCS_WIRE_MAX];
    size_t length = gcs_wire_encode(record + FRAME_MAX, event);
    unsigned char frame[FRAME_MAX];
    size_t frame_length =
        (size_t)(gcs_varint_encode(gcs_varint_encode(frame, process), length) - frame);
    unsigned char *start = memcpy(record + FRAME_MAX - frame_length, frame, frame_length);
    fwrite_unlocked(start, 1, frame_length + length, out);
}

static void write_event(struct output *output, const struct run_process *process,
                        const struct gcs_event *event) {
    write_record(output->destination.file, process->number, event);
}

static void write_end(struct output *output, const struct run *run) {
    (void)run;
    struct gcs_event end;
    gcs_event_init(&end, GCS_EVENT_CLOSE);
    write_record(output->destination.file, 0, &end);
}

const struct output_format record_format = {
    .option = "record",
    .help = "save the events, for gcstats read",
    .is_binary = true,
    .wants_spans = true,
    .begin = write_header,
    .event = write_event,
    .report = write_end,
};
