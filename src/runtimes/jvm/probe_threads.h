// Keeps the roster of the JVM's threads. HotSpot stores the address of each thread's record under
// one pthread key as the thread starts, and clears it just before the record is freed.
#ifndef RUNTIMES_JVM_PROBE_THREADS_H
#define RUNTIMES_JVM_PROBE_THREADS_H

#include "runtimes/jvm/roster.h"

// Call it before the VM starts. False if this VM does not show what its threads allocate.
bool threads_watch(void);

// Call it on the thread that started the VM, whose JNIEnv must lie in the record that was seen.
// NULL if it does not.
const struct jvm_roster *threads_confirm(const void *jni);

// All that they have allocated.
int64_t threads_allocated(void);

#endif
