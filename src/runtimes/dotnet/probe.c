// A .NET host loads libhostfxr, which loads libhostpolicy, which loads the runtime and starts it.
// The probe follows their calls of dlsym down to that start, and there has the runtime load it as a
// profiler. Where it may not, it has the runtime write a trace down a pipe to the launcher.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "preload/image.h"
#include "preload/probe.h"
#include "runtimes/dotnet/pause.h"
#include "runtimes/dotnet/probe_collections.h"
#include "runtimes/dotnet/probe_natives.h"
#include "runtimes/dotnet/probe_variables.h"

// Hosts take about 100 KB. A larger program with the same imports is not searched.
enum { HOST_SIZE_MAX = 1 << 20, PIPE_SIZE = 1 << 20 };

static const struct probe dotnet_probe = {.runtime = DOTNET_RUNTIME};

static void *(*real_dlsym)(void *library, const char *name);
static void (*real_abort)(void);
static int (*real_pthread_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
static int (*real_initialize)(const char *host, const char *domain, int property_count,
                              const char **keys, const char **values, void **handle, unsigned *id);

static bool has_heap, is_tracing;
static int trace_pipe = -1;

// A trace gives only an estimate of allocation, so its observer is sent the runtime's own total.
static void send_allocated_to_observer(void) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_RAW);
    gcs_event_set(&event, GCS_ALLOCATED, natives.allocated_bytes(false));
    gcs_send(probe_stream(), &event);
}

static void at_end(void) {
    if (!has_heap || !probe_is_connected())
        return;
    if (is_tracing)
        send_allocated_to_observer();
    else
        collections_end();
}

// This is how an unhandled exception ends.
static void end_and_abort(void) {
    at_end();
    real_abort();
}

static bool arrange_profiler(void) {
    if (!probe_connect(&dotnet_probe, -1))
        return false;
    gcs_send_unobserved(probe_stream(), "the runtime did not load the profiler");
    set_profiler_variables();
    return true;
}

static bool arrange_trace(bool can_unset_variables) {
    if (!trace_is_available() || !can_unset_variables) {
        probe_give_up(&dotnet_probe, "its variables leave room for neither a profiler nor a trace");
        return false;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) {
        probe_give_up(&dotnet_probe, "it had no descriptor to spare for a trace");
        return false;
    }
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
    is_tracing = probe_connect(&dotnet_probe, ends[0]);
    close(ends[0]);
    trace_pipe = ends[1];
    if (is_tracing)
        set_trace_variables(trace_pipe);
    return is_tracing;
}

static void arrange_reports(const char *runtime_object, const void *inside_runtime,
                            bool can_unset_variables) {
    if (!find_natives(inside_runtime)) {
        probe_give_up(&dotnet_probe, "the counters of its collector were not found");
        return;
    }
    if (!(profiler_is_available() ? arrange_profiler() : arrange_trace(can_unset_variables)))
        return;
    hook_import(runtime_object, "abort", (void *)end_and_abort, &real_abort);
    atexit(at_end);
}

static int initialize_runtime(const char *host, const char *domain, int property_count,
                              const char **keys, const char **values, void **handle, unsigned *id) {
    // The search is slow, and a profiler has a setter of its own.
    variable_setter *setter =
        profiler_is_available() ? NULL : find_variable_setter(real_initialize);
    arrange_reports("/libcoreclr.so", real_initialize, setter != NULL);
    int result = real_initialize(host, domain, property_count, keys, values, handle, id);
    has_heap = result >= 0;
    unset_variables(has_heap ? setter : NULL);
    if (trace_pipe >= 0)
        close(trace_pipe);
    if (has_heap)
        probe_enter(GCS_PHASE_MUT);
    else
        gcs_send_unobserved(probe_stream(), "the runtime failed to start");
    return result;
}

static void *look_up(void *library, const char *name) {
    void *found = real_dlsym(library, name);
    if (!found)
        return NULL;
    if (strcmp(name, "coreclr_initialize") == 0 && !real_initialize) {
        real_initialize = found;
        return (void *)initialize_runtime;
    }
    // Each of the host's libraries is asked for its functions just after it is loaded.
    if (strncmp(name, "hostfxr_", strlen("hostfxr_")) == 0)
        hook_import("/libhostfxr.so", "dlsym", (void *)look_up, &real_dlsym);
    else if (strncmp(name, "corehost_", strlen("corehost_")) == 0)
        hook_import("/libhostpolicy.so", "dlsym", (void *)look_up, &real_dlsym);
    return found;
}

// The runtime copies the environment before it starts its first thread.
static int unset_and_create_thread(pthread_t *thread, const pthread_attr_t *attributes,
                                   void *(*run)(void *), void *argument) {
    unset_variables(NULL);
    return real_pthread_create(thread, attributes, run, argument);
}

static void enter_single_file_host(void *inside_runtime) {
    if (hook_import(IN_EXECUTABLE, "pthread_create", (void *)unset_and_create_thread,
                    &real_pthread_create))
        arrange_reports(IN_EXECUTABLE, inside_runtime, false);
}

static size_t file_size(const struct dl_phdr_info *image) {
    size_t size = 0;
    for (size_t i = 0; i < image->dlpi_phnum; i++)
        size += image->dlpi_phdr[i].p_filesz;
    return size;
}

void probe_start(void) {
    struct dl_phdr_info host = image_of_executable();
    void *runtime_info = dlsym(RTLD_DEFAULT, "DotNetRuntimeInfo");
    if (runtime_info && object_contains(&host, runtime_info))
        enter_single_file_host(runtime_info);
    else if (file_size(&host) < HOST_SIZE_MAX && image_text(&host, "hostfxr_main"))
        hook_import(IN_EXECUTABLE, "dlsym", (void *)look_up, &real_dlsym);
}
