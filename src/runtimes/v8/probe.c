// V8 tells of collections through callbacks on each isolate, but nothing tells of a new isolate.
// So the probe looks for one whenever a thread that owns an event loop commits memory, as V8 does
// while it sets up a heap.
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/types.h>

#include "preload/image.h"
#include "preload/probe.h"
#include "runtimes/v8/names.h"
#include "runtimes/v8/probe_isolate.h"

// V8's helper threads have a current isolate too, in mid-collection, but never an event loop.
static _Thread_local enum { NO_EVENT_LOOP, AWAITING_ISOLATE, FOLLOWING_ISOLATE } thread_state;

static int (*real_epoll_create1)(int flags);
static int (*real_mprotect)(void *address, size_t size, int protection);
static int (*real_kill)(pid_t pid, int signal);

static int create_event_loop(int flags) {
    if (thread_state == NO_EVENT_LOOP)
        thread_state = AWAITING_ISOLATE;
    return real_epoll_create1(flags);
}

static int commit_memory(void *address, size_t size, int protection) {
    struct v8_isolate *isolate = thread_state == AWAITING_ISOLATE ? v8.current_isolate() : NULL;
    if (isolate) {
        int error = errno;
        thread_state = FOLLOWING_ISOLATE;
        follow_isolate(isolate);
        gcs_send_unobserved(probe_stream(), "");
        errno = error;
    }
    return real_mprotect(address, size, protection);
}

// Node announces its end before it signals itself, though the signal may be a harmless one.
static int send_signal(pid_t pid, int signal) {
    take_back_end_of_isolate();
    return real_kill(pid, signal);
}

static void describe(struct gcs_stream *stream) {
    if (v8.version)
        gcs_send_detail(stream, GCS_DETAIL_VERSION, gcs_text_of(v8.version()));
    v8_send_kinds(stream);
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    gcs_send_accuracy(stream, GCS_GC_CPU, GCS_ESTIMATE);
}

static const struct probe v8_probe = {.runtime = V8_RUNTIME, .describe = describe};

void probe_start(void) {
    if (!v8_find_api()) {
        probe_give_up(&v8_probe, "it lacks the interface of Node 18 and later");
        return;
    }
    // Following an isolate allocates, so it must not begin inside an allocator's call of mprotect.
    // Node may hold a stub for malloc itself, but not for its rarer kin.
    struct dl_phdr_info engine = image_at(v8.version);
    if (object_contains(&engine, dlsym(RTLD_DEFAULT, "memalign"))) {
        probe_give_up(&v8_probe, "this build has a malloc of its own");
        return;
    }
    if (!probe_connect(&v8_probe, -1))
        return;
    gcs_send_unobserved(probe_stream(), "it was not seen to start a JavaScript heap");
    const char *libuv = image_at(v8.libuv_kill).dlpi_name;
    hook_import(libuv, "epoll_create1", (void *)create_event_loop, &real_epoll_create1);
    hook_import(engine.dlpi_name, "mprotect", (void *)commit_memory, &real_mprotect);
    hook_import(libuv, "kill", (void *)send_signal, &real_kill);
    atexit(send_exit_if_isolates_ended);
}
