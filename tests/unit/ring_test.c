#include "core/ring.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/unit.h"

enum { CAPACITY = GCS_RING_MIN_CAPACITY, SIZE = GCS_RING_DATA_OFFSET + CAPACITY, WRITERS = 4 };

// Checks that each writer's events come whole and in order.
struct tally {
    struct gcs_stream stream;
    int64_t received, lost;
    int64_t next[WRITERS];
};

static const char filler[] = "0123456789012345678901234567890123456789";

static void count_event(struct gcs_stream *stream, const struct gcs_event *event) {
    struct tally *tally = (struct tally *)stream;
    int64_t amount = gcs_event_get(event, GCS_AMOUNT);
    if (event->type == GCS_EVENT_LOST) {
        tally->lost += amount;
        return;
    }
    int64_t *next = &tally->next[gcs_event_get(event, GCS_THREAD)];
    assert_true(amount >= *next);
    assert_true(gcs_text_equal(event->name, (struct gcs_text){filler, (size_t)amount % 40}));
    *next = amount + 1;
    tally->received++;
}

static void write_numbered(const struct gcs_ring *ring, int64_t writer, int64_t number) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COUNTER);
    event.name = (struct gcs_text){filler, (size_t)number % 40};
    gcs_event_set(&event, GCS_THREAD, writer);
    gcs_event_set(&event, GCS_AMOUNT, number);
    gcs_ring_write(ring, &event);
}

static void clear(struct gcs_ring_reader *reader, size_t offset, size_t length) {
    memset((char *)reader->ring.header + offset, 0, length);
}

static struct gcs_ring_reader new_reader(void) {
    void *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    return (struct gcs_ring_reader){.ring = {memory, CAPACITY}, .clear = clear};
}

TEST(a_reader_that_keeps_up_loses_nothing_over_many_wraps) {
    struct gcs_ring_reader reader = new_reader();
    struct tally tally = {.stream = {count_event}};
    for (int64_t i = 0; i < 20000; i++) {
        write_numbered(&reader.ring, 0, i);
        if (i % 97 == 0)
            gcs_ring_read(&reader, &tally.stream, false);
    }
    gcs_ring_read(&reader, &tally.stream, true);
    assert_int_equal(tally.received, 20000);
    assert_int_equal(tally.lost, 0);
}

static struct gcs_ring shared;
static _Atomic int64_t started, stopped;

static void *write_many(void *unused) {
    int64_t writer = started++;
    for (int64_t i = 0; i < 50000; i++)
        write_numbered(&shared, writer, i);
    stopped++;
    return unused;
}

TEST(with_many_writers_each_event_is_read_or_counted_as_lost) {
    struct gcs_ring_reader reader = new_reader();
    struct tally tally = {.stream = {count_event}};
    shared = reader.ring;
    pthread_t threads[WRITERS];
    for (size_t i = 0; i < WRITERS; i++)
        pthread_create(&threads[i], NULL, write_many, NULL);
    while (stopped < WRITERS)
        gcs_ring_read(&reader, &tally.stream, false);
    for (size_t i = 0; i < WRITERS; i++)
        pthread_join(threads[i], NULL);
    gcs_ring_read(&reader, &tally.stream, true);
    assert_true(tally.received > 0);
    assert_int_equal(tally.received + tally.lost, WRITERS * 50000);
}

TEST(records_behind_one_that_was_never_finished_are_read_at_the_end) {
    for (uint32_t label = 0; label <= 20; label += 20) {
        struct gcs_ring_reader reader = new_reader();
        struct tally tally = {.stream = {count_event}};
        reader.ring.header->claimed = 24;
        memcpy((char *)reader.ring.header + GCS_RING_DATA_OFFSET, &label, sizeof label);
        write_numbered(&reader.ring, 0, 5);
        gcs_ring_read(&reader, &tally.stream, false);
        assert_int_equal(tally.received + tally.lost, 0);
        gcs_ring_read(&reader, &tally.stream, true);
        assert_int_equal(tally.received, 1);
        assert_int_equal(tally.lost, 1);
    }
}

TEST(a_writer_killed_at_any_moment_leaves_only_whole_events) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 30; trial++) {
        struct gcs_ring_reader reader = new_reader();
        struct tally tally = {.stream = {count_event}};
        pid_t writer = fork();
        if (writer == 0)
            for (int64_t i = 0;; i++)
                write_numbered(&reader.ring, 0, i);
        for (int64_t wanted = 1 + random_below(&seed, 600); tally.received < wanted;)
            gcs_ring_read(&reader, &tally.stream, false);
        kill(writer, SIGKILL);
        waitpid(writer, NULL, 0);
        gcs_ring_read(&reader, &tally.stream, true);
        assert_true(tally.received + tally.lost >= tally.next[0]);
        assert_int_equal(reader.position, reader.ring.header->claimed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_that_keeps_up_loses_nothing_over_many_wraps),
        cmocka_unit_test(with_many_writers_each_event_is_read_or_counted_as_lost),
        cmocka_unit_test(records_behind_one_that_was_never_finished_are_read_at_the_end),
        cmocka_unit_test(a_writer_killed_at_any_moment_leaves_only_whole_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
