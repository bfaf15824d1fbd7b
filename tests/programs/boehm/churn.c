// Allocates, prints the collector's own figures as JSON, and ends in the way that it is told to.
// Each argument is a word that main looks for.
#define GC_THREADS
#include <dlfcn.h>
#include <gc.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT = 20000, OBJECTS = 1000000, THREADS = 3 };

static char **words;
static unsigned long own_count;

static bool is_asked(const char *word) {
    for (char **at = words; *at; at++)
        if (strcmp(*at, word) == 0)
            return true;
    return false;
}

static void *allocate(void *unused) {
    void **kept = GC_MALLOC(KEPT * sizeof *kept);
    for (size_t i = 0; i < OBJECTS; i++)
        kept[i % KEPT] = GC_MALLOC(16 + i % 200);
    return unused;
}

static void allocate_in_threads(void) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, allocate, NULL);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void count_own(GC_EventType event) { own_count += event == GC_EVENT_RECLAIM_END; }

static void set_own_callback(void) {
    printf("before: %d\n", GC_get_on_collection_event() == NULL);
    GC_set_on_collection_event(count_own);
    printf("after: %d\n", GC_get_on_collection_event() == count_own);
}

// As a plugin or a foreign-function interface would.
static void set_callback_by_name(void) {
    void (*set)(GC_on_collection_event_proc) = dlsym(RTLD_DEFAULT, "GC_set_on_collection_event");
    set(count_own);
}

static bool is_marking;

static void note_marking(GC_EventType event) { is_marking |= event == GC_EVENT_MARK_START; }

static int should_give_up(void) { return is_marking; }

static void abandon_collection(void) {
    GC_set_on_collection_event(note_marking);
    printf("collected: %d\n", GC_try_to_collect(should_give_up));
}

static void print_truth(FILE *file) {
    fprintf(file, "{\"collections\": %lu, \"allocated\": %zu, \"heap\": %zu, \"gc_ms\": %lu, ",
            (unsigned long)GC_get_gc_no(), GC_get_total_bytes(), GC_get_heap_size(),
            GC_get_full_gc_total_time());
    fprintf(file, "\"own_count\": %lu, \"version\": \"%d.%d.%d\"}\n", own_count, GC_VERSION_MAJOR,
            GC_VERSION_MINOR, GC_VERSION_MICRO);
    fflush(file);
}

static void allocate_in_child(void) {
    GC_word collections = GC_get_gc_no();
    size_t allocated = GC_get_total_bytes();
    if (fork() == 0) {
        allocate(NULL);
        printf("%lu %zu\n", (unsigned long)(GC_get_gc_no() - collections),
               GC_get_total_bytes() - allocated);
        exit(0);
    }
    wait(NULL);
}

int main(int argc, char **argv) {
    words = argv + (argc > 0);
    if (is_asked("unused"))
        return 0;
    GC_set_handle_fork(1);
    GC_start_performance_measurement();
    GC_INIT();
    if (is_asked("incremental"))
        GC_enable_incremental();
    if (is_asked("callback"))
        set_own_callback();
    if (is_asked("callback-by-name"))
        set_callback_by_name();
    if (is_asked("threads"))
        allocate_in_threads();
    allocate(NULL);
    if (is_asked("fork"))
        allocate_in_child();
    if (is_asked("abandon"))
        abandon_collection();
    GC_gcollect();
    if (is_asked("tail")) {
        GC_disable();
        allocate(NULL);
    }
    FILE *truth = fopen("truth.json", "w");
    if (!truth)
        return 1;
    print_truth(truth);
    fclose(truth);

    if (is_asked("_exit"))
        _exit(4);
    if (is_asked("term"))
        raise(SIGTERM);
    if (is_asked("kill"))
        raise(SIGKILL);
    if (is_asked("exec"))
        execlp("true", "true", NULL);
    return is_asked("fail") ? 3 : 0;
}
