// The life of a Ruby process: when the probe can start, and each way that the process can end.
#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

#include "preload/probe.h"
#include "runtimes/ruby/collection.h"
#include "runtimes/ruby/probe_api.h"
#include "runtimes/ruby/probe_collector.h"
#include "runtimes/ruby/probe_heap.h"

static struct {
    char *(*getenv)(const char *name);
    int (*run_node)(void *node);
    int (*execv)(const char *path, char *const *arguments);
    int (*execve)(const char *path, char *const *arguments, char *const *variables);
    void *execl, *execle; // never called, since a list of arguments cannot be passed on
    int (*daemon)(int keep_directory, int keep_files);
} real;

static enum { WAITING, REFUSED, RUNNING, SHUT_DOWN } state;

static bool can_read_heap(void) { return state == RUNNING && ruby.thread_has_lock(); }

// A child that is on its way to running another program is not connected, and stays unreported.
static void sample_if_connected(enum ruby_moment moment) {
    if (probe_is_connected() && can_read_heap())
        collector_send_sample(moment);
}

static void leave(void) { sample_if_connected(RUBY_LEAVES); }

static int stay(int result) {
    sample_if_connected(RUBY_STAYS);
    return result;
}

static int sample_and_execv(const char *path, char *const *arguments) {
    leave();
    return stay(real.execv(path, arguments));
}

static int sample_and_execve(const char *path, char *const *arguments, char *const *variables) {
    leave();
    return stay(real.execve(path, arguments, variables));
}

// `rest` goes on to a NULL, after which come the variables if it `has_variables`.
static int sample_and_exec_list(const char *path, char *first, va_list rest, bool has_variables) {
    size_t count = 0;
    va_list counted;
    va_copy(counted, rest);
    for (const char *argument = first; argument; argument = va_arg(counted, char *))
        count++;
    va_end(counted);
    char *arguments[count + 1];
    for (size_t i = 0; i <= count; i++)
        arguments[i] = i == 0 ? first : va_arg(rest, char *);
    char *const *variables = has_variables ? va_arg(rest, char *const *) : environ;
    leave();
    return stay(execve(path, arguments, variables));
}

static int sample_and_execl(const char *path, char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = sample_and_exec_list(path, first, rest, false);
    va_end(rest);
    return result;
}

static int sample_and_execle(const char *path, char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = sample_and_exec_list(path, first, rest, true);
    va_end(rest);
    return result;
}

static int sample_and_detach(int keep_directory, int keep_files) {
    leave();
    return stay(real.daemon(keep_directory, keep_files));
}

// Being the first that is registered, it runs after all the program's at_exit blocks.
static void sample_at_end(ruby_value unused) {
    (void)unused;
    collector_send_sample(RUBY_SCRIPT_ENDS);
    state = SHUT_DOWN;
}

static void watch_endings(void) {
    const char *object = ruby_object();
    ruby.set_end_proc(sample_at_end, RUBY_FALSE);
    probe_on_exit_at_once(object, leave);
    hook_import(object, "execv", (void *)sample_and_execv, &real.execv);
    hook_import(object, "execve", (void *)sample_and_execve, &real.execve);
    hook_import(object, "execl", (void *)sample_and_execl, &real.execl);
    hook_import(object, "execle", (void *)sample_and_execle, &real.execle);
    hook_import(object, "daemon", (void *)sample_and_detach, &real.daemon);
}

static void describe(struct gcs_stream *stream) {
    if (ruby.version)
        gcs_send_detail(stream, GCS_DETAIL_VERSION, gcs_text_of(ruby.version));
    if (state != RUNNING)
        return;
    ruby_declare_collections(stream);
    gcs_send_figure(stream, GCS_COLLECTIONS_COMPACTIONS, 0, 0);
    gcs_send_accuracy(stream, GCS_BYTES_MALLOC, GCS_ESTIMATE);
    if (heap_knows_slot_sizes())
        return;
    static const enum gcs_field in_slots[] = {GCS_BYTES_ALLOCATED, GCS_BYTES_COLLECTED,
                                              GCS_BYTES_MAX_HEAP, GCS_BYTES_MAX_LIVE};
    gcs_send_accuracies(stream, in_slots, GCS_COUNT_OF(in_slots), GCS_LOWER_BOUND);
    gcs_send_accuracy(stream, GCS_BYTES_MAX_SLOP, GCS_UPPER_BOUND);
    gcs_send_note(stream,
                  "This Ruby does not count objects by size, so each counts as the smallest.");
}

// The child of any other thread cannot go on to run Ruby.
static void restart_after_fork(void) {
    if (can_read_heap())
        heap_restart_totals();
}

// The child that Ruby forks for `system` makes no object.
static bool child_has_run(void) { return can_read_heap() && heap_has_new_objects(); }

static const struct probe ruby_probe = {.runtime = "ruby",
                                        .describe = describe,
                                        .forked = restart_after_fork,
                                        .child_has_run = child_has_run};

static void start_watching(void) {
    state = REFUSED;
    if (!heap_prepare()) {
        probe_give_up(&ruby_probe, "its collector lacks the counters of Ruby's own, 2.7 or later");
        return;
    }
    state = RUNNING;
    if (!probe_connect(&ruby_probe, -1)) {
        state = REFUSED;
        return;
    }
    heap_send_missed_collections(probe_stream());
    collector_watch();
    watch_endings();
}

// Every Ruby, static or embedded too, asks for this variable as it sets up its load path. That is
// after the interpreter is ready, and before it has loaded or collected anything.
static char *start_at_load_path(const char *name) {
    if (state == WAITING && strcmp(name, "RUBYLIB") == 0 && *ruby.gc_module) {
        int error = errno;
        start_watching();
        errno = error;
    }
    return real.getenv(name);
}

// `ruby -v` comes here without a load path.
static int end_init(void *node) {
    if (state == WAITING)
        start_watching();
    sample_if_connected(RUBY_SCRIPT_STARTS);
    return real.run_node(node);
}

void probe_start(void) {
    if (!ruby_find_api()) {
        probe_give_up(&ruby_probe, "this build does not export the functions of Ruby 2.7 or later");
        return;
    }
    hook_import(ruby_object(), "getenv", (void *)start_at_load_path, &real.getenv);
    hook_import(IN_EXECUTABLE, "ruby_run_node", (void *)end_init, &real.run_node);
}
