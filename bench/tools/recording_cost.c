// Prints what libgcstats adds, in nanoseconds of CPU time: to an allocation, and to a collection
// beyond its four clock reads. Each figure is the difference between the best of many short rounds.
#include <stdlib.h>

#include "core/clock.h"
#include "core/field.h"
#include "gcstats/gcstats.h"

enum { ROUNDS = 300, ALLOCATIONS = 100000, COLLECTIONS = 500, NURSERY_WORDS = 2048 };

static struct gcstats_recorder *recorder;
static int kind;

// The fastest allocator there is, so that it hides little: it bumps a pointer and writes a header.
static volatile uintptr_t nursery[NURSERY_WORDS];

static inline size_t bump(size_t used, size_t words) {
    if (used + words > NURSERY_WORDS)
        used = 0;
    nursery[used] = words;
    return used + words;
}

static void allocate_alone(void) {
    for (size_t i = 0, used = 0; i < ALLOCATIONS; i++)
        used = bump(used, 2 + i % 4);
}

static void allocate_and_record(void) {
    for (size_t i = 0, used = 0; i < ALLOCATIONS; i++) {
        used = bump(used, 2 + i % 4);
        gcstats_allocated(recorder, (2 + i % 4) * sizeof nursery[0]);
    }
}

static void read_clocks(void) {
    for (int i = 0; i < COLLECTIONS; i++) {
        gcs_now();
        gcs_thread_cpu();
        gcs_thread_cpu();
        gcs_now();
    }
}

static void record_collections(void) {
    for (int i = 0; i < COLLECTIONS; i++) {
        gcstats_allocated(recorder, 4000000);
        gcstats_begin(recorder, kind, "nursery full", 0, 5000000 + i);
        gcstats_moved(recorder, 100000, 50000);
        gcstats_end(recorder, 1000000 + i);
    }
}

static int64_t cpu_time_of(void (*round)(void)) {
    int64_t start = gcs_thread_cpu();
    round();
    return gcs_thread_cpu() - start;
}

static double added_cost(void (*without)(void), void (*with)(void), int operations) {
    int64_t best_without = INT64_MAX;
    int64_t best_with = INT64_MAX;
    for (int i = 0; i < ROUNDS; i++) {
        best_without = gcs_min(best_without, cpu_time_of(without));
        best_with = gcs_min(best_with, cpu_time_of(with));
    }
    return (double)(best_with - best_without) / operations;
}

int main(void) {
    struct gcstats *stats = gcstats_open("recording-cost", NULL);
    gcstats_kind(stats, "major", GCSTATS_MAJOR);
    kind = gcstats_kind(stats, "minor", 0);
    recorder = gcstats_recorder_open(stats);
    if (!recorder)
        return EXIT_FAILURE;
    gcstats_enter(stats, GCSTATS_MUT);
    double allocation = added_cost(allocate_alone, allocate_and_record, ALLOCATIONS);
    printf("%.2f %.0f\n", allocation, added_cost(read_clocks, record_collections, COLLECTIONS));
    gcstats_close(stats);
}
