// A runtime that gives its kinds and causes names which mean something to other programs.
#include "core/channel.h"
#include "core/clock.h"

int main(void) {
    static const char *const names[] = {"=1+1",          "@SUM(A1)",     "a,\"b\";c\\",
                                        "line\nbreak\r", "\033[31m\xff", "</script><b>"};
    struct gcs_channel channel;
    struct gcs_greeting greeting = {"\"} 1\n=evil", GCS_HELLO_EMBEDDED, gcs_now(), 0, -1};
    if (!gcs_channel_open(&channel, &greeting))
        return 1;
    for (size_t i = 0; i < GCS_COUNT_OF(names); i++) {
        struct gcs_event event;
        gcs_event_init(&event, GCS_EVENT_COLLECTION);
        event.flags = GCS_PAUSED;
        event.name = event.cause = gcs_text_of(names[i]);
        gcs_event_set(&event, GCS_TIME, gcs_now());
        gcs_event_set(&event, GCS_ELAPSED, 1);
        gcs_send(&channel.stream, &event);
        gcs_send_counter(&channel.stream, names[i], 1, 0);
        gcs_send_note(&channel.stream, names[i]);
    }
    return 0;
}
