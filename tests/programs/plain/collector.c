// Usage: collector THREADS COLLECTIONS [ENDING]
//
// Reports collections as a probe does, each thread that many (or with -1, without end), with a
// millisecond's rest after each 2,000. Then it ends, or with an ENDING:
//   linger    waits for its input to close
//   scribble  fills its ring with noise, again and again
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/channel.h"
#include "core/clock.h"

static struct gcs_channel channel;
static long long collections;

static void *collect(void *thread) {
    for (long long i = 0; i != collections; i++) {
        struct gcs_event event;
        gcs_event_init(&event, GCS_EVENT_COLLECTION);
        event.flags = GCS_PAUSED;
        event.name = GCS_TEXT("minor");
        gcs_event_set(&event, GCS_THREAD, (intptr_t)thread);
        gcs_event_set(&event, GCS_TIME, gcs_now());
        gcs_event_set(&event, GCS_ELAPSED, 10);
        gcs_event_set(&event, GCS_ALLOCATED, 1000);
        gcs_send(&channel.stream, &event);
        if (i % 2000 == 1999)
            usleep(1000);
    }
    return NULL;
}

static void scribble(void) {
    uint32_t *words = (uint32_t *)channel.ring.header;
    uint32_t noise = 1;
    for (int round = 0; round < 300; round++, usleep(1000))
        for (size_t i = 0; i < 8192; i++) {
            noise = noise * 1664525 + 1013904223;
            // Half of the words pass for the label of a finished record.
            words[i] = noise >> 31 ? noise : 1U << 30 | noise >> 26;
        }
}

int main(int argc, char **argv) {
    enum { THREADS_MAX = 64 };
    long threads = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (threads < 1 || threads > THREADS_MAX)
        return 2;
    collections = strtoll(argv[2], NULL, 10);
    gcs_channel_open(&channel,
                     &(struct gcs_greeting){"test", GCS_HELLO_EMBEDDED, gcs_now(), 0, -1});
    pthread_t handles[THREADS_MAX];
    for (intptr_t i = 1; i < threads; i++)
        pthread_create(&handles[i], NULL, collect, (void *)i);
    collect(NULL);
    for (long i = 1; i < threads; i++)
        pthread_join(handles[i], NULL);
    if (argc > 3 && strcmp(argv[3], "linger") == 0) {
        puts("waiting");
        fflush(stdout);
        getchar();
    } else if (argc > 3 && channel.ring.header) {
        scribble();
    }
    gcs_send_mark(&channel.stream, GCS_EVENT_FINISHED);
    gcs_channel_send_end(&channel);
    return 0;
}
