#include "runtimes/jvm/vocabulary.h"

struct gcs_text jvm_collector_name(enum jvm_collector collector) {
    static const char *const names[JVM_COLLECTOR_COUNT] = {
        [JVM_SERIAL] = "Serial",   [JVM_PARALLEL] = "Parallel", [JVM_CMS] = "CMS",
        [JVM_G1] = "G1",           [JVM_ZGC] = "ZGC",           [JVM_SHENANDOAH] = "Shenandoah",
        [JVM_EPSILON] = "Epsilon",
    };
    return gcs_text_of(names[collector]);
}

void jvm_set_kind(struct gcs_event *event, enum jvm_kind kind) {
    static const struct {
        const char *name;
        uint16_t flags;
    } kinds[JVM_KIND_COUNT] = {
        [JVM_YOUNG] = {"young", 0},
        [JVM_MIXED] = {"mixed", 0},
        [JVM_DEGENERATED] = {"degenerated", GCS_MAJOR},
        [JVM_FULL] = {"full", GCS_MAJOR},
        [JVM_INITIAL_MARK] = {"initial mark", 0},
        [JVM_REMARK] = {"remark", 0},
        [JVM_CLEANUP] = {"cleanup", 0},
        [JVM_MINOR] = {"minor", 0},
        [JVM_MAJOR] = {"major", GCS_MAJOR},
        [JVM_CYCLE] = {"cycle", GCS_MAJOR},
    };
    event->name = gcs_text_of(kinds[kind].name);
    event->flags |= kinds[kind].flags;
}

void jvm_set_cause(struct gcs_event *event, struct gcs_text cause) {
    static const char *const requests[] = {
        "System.gc()",
        "Diagnostic Command",
        "JvmtiEnv ForceGarbageCollection",
        "Heap Inspection Initiated GC",
        "Heap Dump Initiated GC",
    };
    event->cause = cause;

    // Unrolled, the lengths are constants, which shows on a log with a pause on every line.
#pragma GCC unroll 8
    for (size_t i = 0; i < GCS_COUNT_OF(requests); i++)
        if (gcs_text_equal(cause, gcs_text_of(requests[i])))
            event->flags |= GCS_FORCED;
}
