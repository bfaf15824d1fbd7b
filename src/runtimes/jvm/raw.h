// What the probe tells its observer.
//
// A raw event may carry a reading: TIME, CPU, ALLOCATED (since the start), HEAP_AFTER (in use now),
// PROMOTED (in the old generation now) and COMMITTED.
#ifndef RUNTIMES_JVM_RAW_H
#define RUNTIMES_JVM_RAW_H

#include "runtimes/jvm/vocabulary.h"

// The event's `subject`.
enum jvm_raw {
    JVM_RAW_COLLECTOR,   // AMOUNT is the jvm_collector
    JVM_RAW_ROSTER,      // AMOUNT is the address of the jvm_roster
    JVM_RAW_LINE,        // `name` is a line of GC logging, and `cause` the VM's current one
    JVM_RAW_PAUSE_START, // where no line marks it
    JVM_RAW_PAUSE_END,   // likewise; AMOUNT is its jvm_kind
    JVM_RAW_LAST,        // the reading at the VM's death
    JVM_RAW_SILENCED,    // the program has turned all logging off
};

#endif
