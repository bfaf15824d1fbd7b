#include "runtimes/jvm/probe_threads.h"

#include <pthread.h>
#include <stdlib.h>

#include "preload/hook.h"
#include "runtimes/jvm/probe_structs.h"

static struct jvm_roster roster;
static size_t capacity;
static pthread_mutex_t roster_lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t span_in_thread; // an offset
static bool buffers_start_dirty;

static int (*real_set_specific)(pthread_key_t key, const void *value);
static pthread_key_t thread_key;
static bool has_thread_key;

static bool find_layout(void) {
    int64_t buffer = vm_offset("Thread", "_tlab");
    int64_t retired = vm_offset("Thread", "_allocated_bytes");
    int64_t start = vm_offset("ThreadLocalAllocBuffer", "_start");
    int64_t top = vm_offset("ThreadLocalAllocBuffer", "_top");
    int64_t end = vm_offset("ThreadLocalAllocBuffer", "_end");
    if (buffer < 0 || retired < 0 || start < 0 || top < 0 || end < 0)
        return false;
    span_in_thread = gcs_min(buffer, retired);
    buffer -= span_in_thread;
    retired -= span_in_thread;
    int64_t last = gcs_max(retired, buffer + gcs_max(start, gcs_max(top, end)));
    roster.layout = (struct jvm_thread_layout){
        .length = (uint32_t)last + sizeof(int64_t),
        .retired_bytes = (uint32_t)retired,
        .buffer_start = (uint32_t)(buffer + start),
        .buffer_top = (uint32_t)(buffer + top),
        .buffer_end = (uint32_t)(buffer + end),
    };
    return roster.layout.length <= JVM_THREAD_SPAN_MAX;
}

static void begin_change(void) {
    pthread_mutex_lock(&roster_lock);
    __atomic_add_fetch(&roster.changes, 1, __ATOMIC_SEQ_CST);
}

static void end_change(void) {
    __atomic_add_fetch(&roster.changes, 1, __ATOMIC_SEQ_CST);
    pthread_mutex_unlock(&roster_lock);
}

// `roster.count` if it is not listed. The youngest threads are the likeliest to end.
static size_t position_of(const char *span) {
    for (size_t i = roster.count; i-- > 0;)
        if (roster.spans[i] == span)
            return i;
    return roster.count;
}

static void list_thread(char *span) {
    if (position_of(span) < roster.count)
        return;
    if (roster.count == capacity) {
        const char **grown = realloc(roster.spans, (2 * capacity + 64) * sizeof *grown);
        if (!grown)
            return;
        roster.spans = grown;
        capacity = 2 * capacity + 64;
    }
    if (buffers_start_dirty)
        memset(span + roster.layout.buffer_start, 0, sizeof(void *));
    roster.spans[roster.count++] = span;
}

static void retire_thread(const char *span) {
    size_t position = position_of(span);
    if (position == roster.count)
        return;
    roster.ended_bytes += jvm_thread_allocated(&roster.layout, span);
    roster.spans[position] = roster.spans[--roster.count];
}

// The first key that the VM sets is the one, since its first act is to record its main thread.
static int set_specific(pthread_key_t key, const void *record) {
    if (!has_thread_key && record) {
        thread_key = key;
        has_thread_key = true;
    }
    const char *earlier = pthread_getspecific(key);
    if (has_thread_key && key == thread_key && record != earlier) {
        begin_change();
        if (earlier)
            retire_thread(earlier + span_in_thread);
        if (record)
            list_thread((char *)record + span_in_thread);
        end_change();
    }
    return real_set_specific(key, record);
}

bool threads_watch(void) {
    // Versions as old as this field leave a buffer uninitialised until its thread first runs Java.
    buffers_start_dirty = vm_static("Threads", "_thread_list") != NULL;
    return find_layout() &&
           hook_import("libjvm", "pthread_setspecific", (void *)set_specific, &real_set_specific);
}

const struct jvm_roster *threads_confirm(const void *jni) {
    enum { RECORD_SIZE_MAX = 16384 };
    const void *record = has_thread_key ? pthread_getspecific(thread_key) : NULL;
    return record && (uintptr_t)jni - (uintptr_t)record < RECORD_SIZE_MAX ? &roster : NULL;
}

int64_t threads_allocated(void) {
    pthread_mutex_lock(&roster_lock);
    int64_t total = roster.ended_bytes;
    for (size_t i = 0; i < roster.count; i++)
        total = gcs_add(total, jvm_thread_allocated(&roster.layout, roster.spans[i]));
    pthread_mutex_unlock(&roster_lock);
    return total;
}
