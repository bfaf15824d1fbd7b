// Any raw events from the JVM's probe. Each is a subject, an amount, and a line.
#include "core/process.h"
#include "runtimes/jvm/observer.h"

struct aggregator {
    struct gcs_stream stream;
    struct gcs_process *process;
};

static void aggregate(struct gcs_stream *stream, const struct gcs_event *event) {
    gcs_process_add(((struct aggregator *)stream)->process, event);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct aggregator aggregator = {{aggregate}, gcs_process_new()};
    struct observer *observer =
        jvm_accompany(&(struct target){.stream = &aggregator.stream, .attachment = -1});
    const char *end = (const char *)data + size;
    for (const char *at = (const char *)data; end - at > 2;) {
        const char *newline = memchr(at + 2, '\n', (size_t)(end - at - 2));
        struct gcs_event raw;
        gcs_event_init(&raw, GCS_EVENT_RAW);
        raw.subject = at[0] & 7;
        raw.name = raw.cause = gcs_text_between(at + 2, newline ? newline : end);
        for (enum gcs_value which = 0; which < GCS_VALUE_COUNT; which++)
            gcs_event_set(&raw, which, at[1] == '!' ? INT64_MAX : at[1] - '0');
        observer->decode(observer, &raw);
        at = newline ? newline + 1 : end;
    }
    observer->finish(observer, true);
    gcs_process_free(aggregator.process);
    return 0;
}
