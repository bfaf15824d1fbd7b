// Keeps the roster of the JVM's threads.
#ifndef RUNTIMES_JVM_PROBE_THREADS_H
#define RUNTIMES_JVM_PROBE_THREADS_H

#include "runtimes/jvm/jni.h"
#include "runtimes/jvm/roster.h"

// False if this VM does not show what its threads allocate.
bool threads_find_layout(void);

// Lists the threads that exist, once the two callbacks are in place. NULL if that cannot be done.
const struct jvm_roster *threads_begin(struct java_interface *jvmti, struct java_interface *jni);

void thread_started(struct java_interface *jvmti, struct java_interface *jni);
void thread_ended(struct java_interface *jvmti, struct java_interface *jni);

// The total stands still from here on: a dead VM frees its threads without a word.
void threads_end(void);

// All that they have allocated, or GCS_UNKNOWN.
int64_t threads_allocated(void);

#endif
