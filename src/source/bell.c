#include "source/bell.h"

#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "system/memory.h"

enum {
    STACK_BYTES = 256 * 1024,
    // A writer that meddles with the futex can hide bell_free's call from the thread for this long.
    LONGEST_WAIT_SECONDS = 10,
};

struct bell {
    struct gcs_ring ring;
    int wake;
    atomic_bool has_rung, must_stop;
    pthread_t thread;
};

static void *pass_calls_on(void *argument) {
    struct bell *bell = argument;
    for (uint32_t heard = 0, calls = bell->ring.header->calls; !bell->must_stop;
         calls = bell->ring.header->calls) {
        if (calls != heard) {
            bell->has_rung = true;
            eventfd_write(bell->wake, 1);
        }
        heard = calls;
        syscall(SYS_futex, &bell->ring.header->calls, FUTEX_WAIT, heard,
                &(struct timespec){LONGEST_WAIT_SECONDS, 0});
    }
    return NULL;
}

struct bell *bell_new(const struct gcs_ring *ring, int wake) {
    struct bell *bell = allocate(1, sizeof *bell);
    bell->ring = *ring;
    bell->wake = wake;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = pthread_create(&bell->thread, &attributes, pass_calls_on, bell);
    pthread_attr_destroy(&attributes);
    if (error == 0)
        return bell;
    free(bell);
    return NULL;
}

bool bell_has_rung(struct bell *bell) { return bell && atomic_exchange(&bell->has_rung, false); }

void bell_free(struct bell *bell) {
    if (!bell)
        return;
    bell->must_stop = true;
    gcs_ring_call_reader(&bell->ring);
    pthread_join(bell->thread, NULL);
    free(bell);
}
