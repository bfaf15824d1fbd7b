// Threads record, come and go while another takes snapshots, each of which must be whole. It prints
// the last one's figures.
#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include <gcstats/gcstats.h>

enum { THREADS = 4, LIVES = 5, COLLECTIONS = 1000 };

static struct gcstats *stats;
static atomic_int working = THREADS;

static void *work(void *unused) {
    int kind = gcstats_kind(stats, "minor", 0);
    int counter = gcstats_counter(stats, "cards_marked");
    for (int life = 0; life < LIVES; life++) {
        struct gcstats_recorder *recorder = gcstats_recorder_open(stats);
        for (int i = 0; i < COLLECTIONS; i++) {
            gcstats_allocated(recorder, 100);
            gcstats_begin(recorder, kind, "full", 0, 100);
            gcstats_count(recorder, counter, 1);
            gcstats_end(recorder, 93);
        }
        gcstats_recorder_close(recorder);
    }
    working--;
    return unused;
}

static void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "not true of a snapshot: %s\n", what);
    _Exit(1);
}

static int64_t total(const struct gcstats_snapshot *snapshot, const char *path) {
    int64_t figure = gcstats_figure(snapshot, GCSTATS_ALL_THREADS, path);
    return figure < 0 ? 0 : figure;
}

static void check(const struct gcstats_snapshot *snapshot) {
    static int64_t earlier;
    int64_t count = total(snapshot, "collections.count");
    int64_t gc = total(snapshot, "time.gc.elapsed_ns");
    require(count >= earlier, "the count never falls");
    require(total(snapshot, "pauses.count") == count, "a pause for each collection");
    require(total(snapshot, "bytes.collected") == 7 * count, "7 bytes for each collection");
    require(total(snapshot, "bytes.allocated") >= 100 * count, "allocation comes first");
    require(gc <= total(snapshot, "pauses.total_ns"), "the union is at most the sum");
    require(gc >= total(snapshot, "pauses.max_ns"), "the union holds the longest");
    earlier = count;
}

int main(void) {
    stats = gcstats_open("threads", NULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, work, NULL) == 0, "a thread starts");
    for (bool last = false; !last;) {
        last = working == 0;
        struct gcstats_snapshot *snapshot = gcstats_snapshot_take(stats);
        check(snapshot);
        if (last)
            printf("{\"count\": %" PRId64 ", \"allocated\": %" PRId64 ", \"cards\": %" PRId64
                   ", \"gc_ns\": %" PRId64 ", \"gc_cpu_ns\": %" PRId64 "}\n",
                   total(snapshot, "collections.count"), total(snapshot, "bytes.allocated"),
                   total(snapshot, "counters.cards_marked"), total(snapshot, "time.gc.elapsed_ns"),
                   total(snapshot, "time.gc.cpu_ns"));
        gcstats_snapshot_free(snapshot);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    gcstats_close(stats);
}
