// The words that every report on a JVM uses, whether it was watched live or read from a log.
#ifndef RUNTIMES_JVM_VOCABULARY_H
#define RUNTIMES_JVM_VOCABULARY_H

#include "core/event.h"

enum jvm_collector {
    JVM_OTHER_COLLECTOR,
    JVM_SERIAL,
    JVM_PARALLEL,
    JVM_CMS,
    JVM_G1,
    JVM_ZGC,
    JVM_SHENANDOAH,
    JVM_EPSILON,
    JVM_COLLECTOR_COUNT
};

// Empty for JVM_OTHER_COLLECTOR.
struct gcs_text jvm_collector_name(enum jvm_collector collector);

enum jvm_kind {
    JVM_NO_KIND,
    // Pauses that are collections.
    JVM_YOUNG,
    JVM_MIXED,
    JVM_DEGENERATED,
    JVM_FULL,
    // Pauses that are not.
    JVM_INITIAL_MARK,
    JVM_REMARK,
    JVM_CLEANUP,
    // Concurrent cycles, which are collections and have pauses of their own.
    JVM_MINOR,
    JVM_MAJOR,
    JVM_CYCLE,
    JVM_KIND_COUNT
};

static inline bool jvm_is_paused_collection(enum jvm_kind kind) {
    return kind >= JVM_YOUNG && kind <= JVM_FULL;
}

// Sets the event's name, and GCS_MAJOR where that is due.
void jvm_set_kind(struct gcs_event *event, enum jvm_kind kind);

// Sets the event's cause, and GCS_FORCED if the program or a tool asked for the collection.
void jvm_set_cause(struct gcs_event *event, struct gcs_text cause);

#endif
