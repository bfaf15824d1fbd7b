// Linked with --wrap, so that it sees each allocation and lock of the library's. Recording must
// make none, and a failed allocation anywhere else must be survived.
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include <gcstats/gcstats.h>

static long calls;
static long failing_call = -1;

static bool succeeds(void) { return calls++ != failing_call; }

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's.
void *__real_malloc(size_t), *__wrap_malloc(size_t size);
void *__real_calloc(size_t, size_t), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *, size_t), *__wrap_realloc(void *memory, size_t size);
int __real_pthread_mutex_lock(pthread_mutex_t *), __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);

void *__wrap_malloc(size_t size) { return succeeds() ? __real_malloc(size) : NULL; }

void *__wrap_calloc(size_t count, size_t size) {
    return succeeds() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size) {
    return succeeds() ? __real_realloc(memory, size) : NULL;
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    calls++;
    return __real_pthread_mutex_lock(mutex);
}
// NOLINTEND(bugprone-reserved-identifier)

// Returns the calls made while recording.
static long run(FILE *out) {
    calls = 0;
    struct gcstats *stats = gcstats_open("frugal", NULL);
    int kind = gcstats_kind(stats, "major", GCSTATS_MAJOR);
    int counter = gcstats_counter(stats, "cards_marked");
    struct gcstats_recorder *recorder = gcstats_recorder_open(stats);
    long before = calls;
    gcstats_allocated(recorder, 16);
    gcstats_count(recorder, counter, 1);
    gcstats_peak(recorder, GCSTATS_STACK, 1);
    gcstats_begin(recorder, kind, "full", 0, 16);
    gcstats_moved(recorder, 8, 8);
    gcstats_resume(recorder);
    gcstats_concurrent_begin(recorder, "mark");
    gcstats_concurrent_end(recorder);
    gcstats_pause(recorder);
    gcstats_end(recorder, 8);
    gcstats_end(recorder, 8);
    long while_recording = calls - before;
    gcstats_print(stats, out, NULL);
    gcstats_close(stats);
    return while_recording;
}

int main(int argc, char **argv) {
    (void)argv;
    long while_recording = run(stderr);
    long in_all = calls;
    for (failing_call = 0; argc > 1 && failing_call < in_all; failing_call++)
        run(stderr);
    printf("%ld while recording, %ld in all\n", while_recording, in_all);
}
