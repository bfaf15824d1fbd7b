// Whatever readings come from a Ruby process, its observer counts each collection that they
// announce exactly once.
#include <stdlib.h>

#include "runtimes/ruby/observer.h"
#include "runtimes/ruby/reading.h"

struct counter {
    struct gcs_stream stream;
    size_t collections;
};

static void count_collection(struct gcs_stream *stream, const struct gcs_event *event) {
    ((struct counter *)stream)->collections += event->type == GCS_EVENT_COLLECTION;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { HEADER = 4, RECORD = HEADER + GCS_VALUE_COUNT };
    struct counter counter = {{count_collection}, 0};
    struct observer *observer =
        ruby_accompany(&(struct target){.stream = &counter.stream, .attachment = -1});
    size_t announced = 0;
    for (; size >= RECORD; data += RECORD, size -= RECORD) {
        struct gcs_event raw;
        gcs_event_init(&raw, GCS_EVENT_RAW);
        raw.subject = data[0] % (RUBY_STAYS + 2);
        raw.flags = (uint16_t)(data[1] << 8 | data[2]);
        raw.cause = (struct gcs_text){(const char *)data, data[3] % size};
        for (unsigned which = 0; which < GCS_VALUE_COUNT; which++) {
            uint8_t byte = data[HEADER + which];
            gcs_event_set(&raw, which, byte > 250 ? INT64_MAX - (255 - byte) : byte - 1);
        }
        announced += raw.subject == RUBY_COLLECTION_FOUND;
        observer->decode(observer, &raw);
    }
    observer->finish(observer, true);
    if (counter.collections != announced)
        abort();
    return 0;
}
