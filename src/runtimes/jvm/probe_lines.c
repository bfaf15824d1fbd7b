#include "runtimes/jvm/probe_lines.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#include "preload/probe.h"
#include "runtimes/jvm/counters.h"
#include "runtimes/jvm/probe_reading.h"
#include "runtimes/jvm/probe_structs.h"
#include "runtimes/jvm/probe_threads.h"

// A spelling that is ours alone, of a file that would do no harm if it were really opened.
#define OUTPUT_PATH "/dev/././null"
// ZGC logs its pauses as phases, and their starts only at the debug level.
#define SELECTION "gc,gc+start,gc+phases,gc+phases+start=debug,gc+exit*"
#define OPTION "-Xlog:" SELECTION ":file=" OUTPUT_PATH ":timenanos:filecount=0"

typedef FILE *file_opener(const char *path, const char *mode);

static file_opener *real_fopen, *real_fopen64;
static bool is_open;
static char **const *arguments;
static int *argument_count;
static bool lines_come_late;
static struct gcs_text current_cause;

static void study_vm(void) {
    for (int i = 0; i < *argument_count; i++)
        lines_come_late |= strncmp((*arguments)[i], "-Xlog:async", strlen("-Xlog:async")) == 0;
    // Shenandoah's lines name no cause.
    if (collector_in_use() == JVM_SHENANDOAH && !lines_come_late)
        current_cause = jvm_counter_find(vm_counters(), "sun.gc.cause");
}

static bool holds(struct gcs_text line, const char *text) {
    return memmem(line.bytes, line.length, text, strlen(text)) != NULL;
}

static bool ends_with(struct gcs_text line, const char *text) {
    size_t length = strlen(text);
    return line.length >= length && memcmp(line.bytes + line.length - length, text, length) == 0;
}

static void take_reading(struct gcs_event *event) {
    bool is_end = ends_with(event->name, "ms");
    if (is_end)
        read_clocks(event);
    read_sizes(event);
    if (!is_end)
        read_clocks(event);
}

static void send_line(struct gcs_text line) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (ends_with(line, "] Heap")) // the first line of the summary at exit
        send_vm_death();
    bool wants_reading = holds(line, " Pause ") || holds(line, " Collection (") ||
                         holds(line, " Concurrent cleanup");
    if (!wants_reading && !holds(line, " Concurrent ") && !holds(line, " Stall (") &&
        !holds(line, " dropped "))
        return;
    struct gcs_event event;
    raw_init(&event, JVM_RAW_LINE);
    event.name = line;
    // The VM describes itself in a few lines before its heap exists.
    if (holds(line, "] GC(")) {
        pthread_once(&once, study_vm);
        event.cause = jvm_counter_text(current_cause);
        if (wants_reading && lines_come_late)
            gcs_event_set(&event, GCS_ALLOCATED, threads_allocated());
        else if (wants_reading)
            take_reading(&event);
    }
    gcs_send(probe_stream(), &event);
}

// The VM flushes after each message, so no line comes in pieces.
static ssize_t write_lines(void *cookie, const char *bytes, size_t length) {
    (void)cookie;
    int error = errno;
    const char *end = bytes + length;
    for (const char *newline; (newline = memchr(bytes, '\n', (size_t)(end - bytes))) != NULL;
         bytes = newline + 1)
        send_line(gcs_text_between(bytes, newline));
    errno = error;
    return (ssize_t)length;
}

static int close_lines(void *cookie) {
    (void)cookie;
    raw_send(JVM_RAW_SILENCED, GCS_UNKNOWN);
    return 0;
}

// The VM lists each argument just before it acts on it, so ours is the last.
static FILE *open_file(file_opener *real, const char *path, const char *mode) {
    if (strcmp(path, OUTPUT_PATH) != 0)
        return real(path, mode);
    if (*argument_count > 0 && strcmp((*arguments)[*argument_count - 1], OPTION) == 0)
        --*argument_count;
    FILE *output =
        fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_lines, .close = close_lines});
    is_open = output != NULL;
    return output;
}

static FILE *open_as_fopen(const char *path, const char *mode) {
    return open_file(real_fopen, path, mode);
}

static FILE *open_as_fopen64(const char *path, const char *mode) {
    return open_file(real_fopen64, path, mode);
}

const char *lines_prepare(void) {
    arguments = vm_static("Arguments", "_jvm_args_array");
    argument_count = vm_static("Arguments", "_num_jvm_args");
    if (!arguments || !argument_count)
        return NULL;
    // Some builds call both.
    bool caught = hook_import("libjvm", "fopen", (void *)open_as_fopen, &real_fopen);
    caught |= hook_import("libjvm", "fopen64", (void *)open_as_fopen64, &real_fopen64);
    return caught ? OPTION : NULL;
}

bool lines_are_caught(void) { return is_open; }
