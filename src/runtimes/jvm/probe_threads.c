#include "runtimes/jvm/probe_threads.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/event.h"
#include "runtimes/jvm/probe_structs.h"

static struct jvm_roster roster;
static size_t capacity;
static enum { UNLISTED, LISTED, ENDED } state;
static int64_t span_in_thread; // an offset
static int64_t span_from_jni;  // a thread's JNIEnv lies within the VM's record of it

// A pause takes `roster_lock`, so its holder must not call the VM, which may be stopping for that
// pause. `turn_lock` keeps threads from ending while the first list is asked of the VM.
static pthread_mutex_t roster_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;

bool threads_find_layout(void) {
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

static void list_thread(const char *span) {
    begin_change();
    if (roster.count == capacity) {
        const char **grown = realloc(roster.spans, (2 * capacity + 64) * sizeof *grown);
        if (grown) {
            roster.spans = grown;
            capacity = 2 * capacity + 64;
        }
    }
    if (roster.count < capacity && position_of(span) == roster.count)
        roster.spans[roster.count++] = span;
    end_change();
}

static void retire_thread_at(size_t position) {
    roster.ended_bytes += jvm_thread_allocated(&roster.layout, roster.spans[position]);
    roster.spans[position] = roster.spans[--roster.count];
}

void thread_started(struct java_interface *jvmti, struct java_interface *jni) {
    (void)jvmti;
    pthread_mutex_lock(&turn_lock);
    if (state == LISTED)
        list_thread((const char *)jni + span_from_jni);
    pthread_mutex_unlock(&turn_lock);
}

void thread_ended(struct java_interface *jvmti, struct java_interface *jni) {
    (void)jvmti;
    pthread_mutex_lock(&turn_lock);
    begin_change();
    size_t position = position_of((const char *)jni + span_from_jni);
    if (position < roster.count)
        retire_thread_at(position);
    end_change();
    pthread_mutex_unlock(&turn_lock);
}

static void release(struct java_interface *jni, void *reference) {
    JAVA_CALL(void, jni, JNI_DELETE_LOCAL_REF, (void *, void *), reference);
}

// A java.lang.Thread keeps the address of the VM's record in this field.
static void *find_record_field(struct java_interface *jni, void *thread) {
    void *type = JAVA_CALL(void *, jni, JNI_GET_OBJECT_CLASS, (void *, void *), thread);
    void *field = JAVA_CALL(void *, jni, JNI_GET_FIELD_ID,
                            (void *, void *, const char *, const char *), type, "eetop", "J");
    if (!field)
        ((void (*)(void *))jni->functions[JNI_EXCEPTION_CLEAR])(jni);
    release(jni, type);
    return field;
}

// Releases `thread`. NULL if it has ended.
static const char *take_span(struct java_interface *jni, void *thread, void *field) {
    int64_t record =
        JAVA_CALL(int64_t, jni, JNI_GET_LONG_FIELD, (void *, void *, void *), thread, field);
    release(jni, thread);
    return record ? (const char *)(record + span_in_thread) : NULL;
}

static bool list_existing_threads(struct java_interface *jvmti, struct java_interface *jni) {
    enum { RECORD_SIZE_MAX = 16384 };
    void *self, **threads;
    int32_t count;
    if (JAVA_CALL(int, jvmti, JVMTI_GET_CURRENT_THREAD, (void *, void **), &self) != 0)
        return false;
    void *field = find_record_field(jni, self);
    if (!field)
        return false;
    span_from_jni = (intptr_t)take_span(jni, self, field) - (intptr_t)jni;
    if (llabs(span_from_jni) > RECORD_SIZE_MAX ||
        JAVA_CALL(int, jvmti, JVMTI_GET_ALL_THREADS, (void *, int32_t *, void ***), &count,
                  &threads) != 0)
        return false;
    for (int32_t i = 0; i < count; i++) {
        const char *span = take_span(jni, threads[i], field);
        if (span)
            list_thread(span);
    }
    JAVA_CALL(int, jvmti, JVMTI_DEALLOCATE, (void *, void *), threads);
    return true;
}

const struct jvm_roster *threads_begin(struct java_interface *jvmti, struct java_interface *jni) {
    pthread_mutex_lock(&turn_lock);
    bool listed = list_existing_threads(jvmti, jni);
    begin_change();
    state = listed ? LISTED : UNLISTED;
    end_change();
    pthread_mutex_unlock(&turn_lock);
    return listed ? &roster : NULL;
}

void threads_end(void) {
    pthread_mutex_lock(&turn_lock);
    begin_change();
    while (roster.count > 0)
        retire_thread_at(0);
    if (state == LISTED)
        state = ENDED;
    end_change();
    pthread_mutex_unlock(&turn_lock);
}

int64_t threads_allocated(void) {
    pthread_mutex_lock(&roster_lock);
    int64_t total = state == UNLISTED ? GCS_UNKNOWN : roster.ended_bytes;
    for (size_t i = 0; total >= 0 && i < roster.count; i++)
        total = gcs_add(total, jvm_thread_allocated(&roster.layout, roster.spans[i]));
    pthread_mutex_unlock(&roster_lock);
    return total;
}
