// The heap's sizes, read from each collector's own structures.
#ifndef RUNTIMES_JVM_PROBE_HEAP_H
#define RUNTIMES_JVM_PROBE_HEAP_H

#include "runtimes/jvm/vocabulary.h"

// Each is GCS_UNKNOWN where the collector does not show it.
struct heap_sizes {
    int64_t used, old, committed;
};

// Call it once, when the heap exists. A layout that is not known leaves every size unknown.
void heap_locate(enum jvm_collector collector);

struct heap_sizes heap_read(void);

#endif
