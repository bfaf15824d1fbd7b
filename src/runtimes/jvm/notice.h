// What one line of the probe's own output of the VM says: "[123ns] GC(4) Pause Remark ...".
#ifndef RUNTIMES_JVM_NOTICE_H
#define RUNTIMES_JVM_NOTICE_H

#include "runtimes/jvm/vocabulary.h"

enum jvm_subject {
    JVM_ABOUT_NOTHING,
    JVM_ABOUT_PAUSE,
    JVM_ABOUT_CYCLE,
    JVM_ABOUT_CONCURRENT_PHASE,
    JVM_ABOUT_STALL,
    JVM_ABOUT_DROPPED_LINES,
};

// Numbers that the line does not give are GCS_UNKNOWN.
struct jvm_notice {
    enum jvm_subject subject;
    enum jvm_kind kind; // JVM_NO_KIND for a pause that is a step in a cycle
    struct gcs_text cause, phase;
    bool is_end; // of a pause, a phase or a stall
    bool aborted;
    int64_t time, id, elapsed;
    int64_t before, after, committed; // in whole megabytes
    int64_t dropped;
};

// One that is about `subject`, and says no more.
struct jvm_notice jvm_blank_notice(enum jvm_subject subject);

// `line` is followed by a newline, and the notice points into it.
struct jvm_notice jvm_read_notice(const char *line);

#endif
