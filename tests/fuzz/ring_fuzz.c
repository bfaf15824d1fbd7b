// Whatever a child leaves in its ring goes through the reader, the aggregator and every output.
#include "core/ring.h"
#include "core/wire.h"
#include "support/fuzz_outputs.h"

enum { CAPACITY = GCS_RING_MIN_CAPACITY };

static void clear(struct gcs_ring_reader *reader, size_t offset, size_t length) {
    memset((char *)reader->ring.header + offset, 0, length);
}

// Raw bytes seldom make a record, so half of the inputs are taken as events, field by field.
static void write_as_events(const struct gcs_ring *ring, const uint8_t *data, size_t size) {
    const uint8_t *end = data + size;
    while (end - data > 8) {
        struct gcs_event event;
        gcs_event_init(&event, data[0] % GCS_EVENT_TYPE_COUNT);
        event.subject = data[1];
        event.flags = data[2];
        uint32_t present = data[3] | (uint32_t)data[4] << 8 | (uint32_t)data[5] << 16;
        event.name = (struct gcs_text){(const char *)data + 7, data[6] % 3};
        event.cause = (struct gcs_text){(const char *)data + 8, data[6] / 128};
        data += 9;
        for (unsigned which = 0; which < GCS_VALUE_COUNT && end - data >= 2; which++)
            if (present >> which & 1) {
                uint64_t value =
                    data[1] == 255 ? INT64_MAX - data[0] : (uint64_t)data[0] << data[1] % 56;
                gcs_event_set(&event, which, (int64_t)value);
                data += 2;
            }
        gcs_ring_write(ring, &event);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static _Alignas(64) unsigned char memory[GCS_RING_DATA_OFFSET + CAPACITY];
    enum { PREFIX = 17 };
    if (size < PREFIX || size > CAPACITY)
        return 0;
    memset(memory, 0, sizeof memory);
    struct gcs_ring_reader reader = {.ring = {(void *)memory, CAPACITY}, .clear = clear};
    if (data[0] & 1) {
        write_as_events(&reader.ring, data + PREFIX, size - PREFIX);
    } else {
        memcpy(memory, data + 1, PREFIX - 1);
        memcpy(memory + GCS_RING_DATA_OFFSET, data + PREFIX, size - PREFIX);
    }
    struct problem problem = {""};
    struct reporting reporting;
    open_every_output(&reporting, data[0] / 2, &problem);
    struct gcs_stream *stream = reporting.audience.sink->open(reporting.audience.sink);
    gcs_ring_read(&reader, stream, false);
    gcs_ring_read(&reader, stream, true);
    gcs_send_mark(stream, GCS_EVENT_CLOSE);
    reporting_close(&reporting, &problem);
    return 0;
}
