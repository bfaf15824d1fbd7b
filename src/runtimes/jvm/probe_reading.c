#include "runtimes/jvm/probe_reading.h"

#include <pthread.h>
#include <stdatomic.h>

#include "preload/probe.h"
#include "runtimes/jvm/probe_heap.h"
#include "runtimes/jvm/probe_structs.h"
#include "runtimes/jvm/probe_threads.h"

static enum jvm_collector collector;

static enum jvm_collector collector_from_flags(void) {
    static const struct {
        const char *flag;
        enum jvm_collector collector;
    } choices[] = {
        {"UseG1GC", JVM_G1},
        {"UseSerialGC", JVM_SERIAL},
        {"UseParallelGC", JVM_PARALLEL},
        {"UseZGC", JVM_ZGC},
        {"UseShenandoahGC", JVM_SHENANDOAH},
        {"UseConcMarkSweepGC", JVM_CMS},
        {"UseEpsilonGC", JVM_EPSILON},
    };
    for (size_t i = 0; i < GCS_COUNT_OF(choices); i++)
        if (vm_flag(choices[i].flag))
            return choices[i].collector;
    // On a small machine, JDK 8 falls back on Serial without setting its flag.
    return vm_offset("GenCollectedHeap", "_gens") >= 0 ? JVM_SERIAL : JVM_OTHER_COLLECTOR;
}

static void find_collector(void) {
    collector = collector_from_flags();
    heap_locate(collector);
    raw_send(JVM_RAW_COLLECTOR, collector);
}

enum jvm_collector collector_in_use(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_collector);
    return collector;
}

void raw_init(struct gcs_event *event, enum jvm_raw subject) {
    gcs_event_init(event, GCS_EVENT_RAW);
    event->subject = (uint8_t)subject;
}

void raw_send(enum jvm_raw subject, int64_t amount) {
    struct gcs_event event;
    raw_init(&event, subject);
    gcs_event_set(&event, GCS_AMOUNT, amount);
    gcs_send(probe_stream(), &event);
}

void read_clocks(struct gcs_event *event) {
    gcs_event_set(event, GCS_TIME, gcs_now());
    gcs_event_set(event, GCS_CPU, gcs_process_cpu());
}

void read_sizes(struct gcs_event *event) {
    struct heap_sizes heap = heap_read();
    gcs_event_set(event, GCS_HEAP_AFTER, heap.used);
    gcs_event_set(event, GCS_PROMOTED, heap.old);
    gcs_event_set(event, GCS_COMMITTED, heap.committed);
    gcs_event_set(event, GCS_ALLOCATED, threads_allocated());
}

void send_vm_death(void) {
    static atomic_flag sent = ATOMIC_FLAG_INIT;
    if (!probe_is_connected() || atomic_flag_test_and_set(&sent))
        return;
    probe_enter(GCS_PHASE_EXIT);
    struct gcs_event event;
    raw_init(&event, JVM_RAW_LAST);
    read_clocks(&event);
    read_sizes(&event);
    gcs_send(probe_stream(), &event);
}
