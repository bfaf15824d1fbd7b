#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "source/bell.h"
#include "support/unit.h"

enum { CAPACITY = GCS_RING_MIN_CAPACITY, PATIENCE_MS = 60000 };

static _Alignas(64) unsigned char memory[GCS_RING_DATA_OFFSET + CAPACITY];
static const struct gcs_ring ring = {(void *)memory, CAPACITY};

static void write_until(uint64_t position) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    while (ring.header->claimed < position)
        gcs_ring_write(&ring, &event);
}

static void await_ringing(struct bell *bell, int wake) {
    assert_int_equal(poll(&(struct pollfd){wake, POLLIN, 0}, 1, PATIENCE_MS), 1);
    eventfd_read(wake, &(eventfd_t){0});
    assert_true(bell_has_rung(bell));
    assert_false(bell_has_rung(bell));
}

TEST(it_rings_for_each_quarter_of_the_ring_and_no_more) {
    int wake = eventfd(0, 0);
    // A call that came before the bell is not lost.
    write_until(CAPACITY / 4);
    struct bell *bell = bell_new(&ring, wake);
    await_ringing(bell, wake);
    write_until(CAPACITY / 2 - 100);
    assert_int_equal(ring.header->calls, 1);
    write_until(CAPACITY / 2);
    await_ringing(bell, wake);
    bell_free(bell);
    close(wake);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_rings_for_each_quarter_of_the_ring_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
