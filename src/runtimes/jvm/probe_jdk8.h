// JDK 8 has no logging that a second reader can share. JVMTI marks its pauses, and its counters
// tell what each one was.
#ifndef RUNTIMES_JVM_PROBE_JDK8_H
#define RUNTIMES_JVM_PROBE_JDK8_H

#include <stdbool.h>

#include "runtimes/jvm/jni.h"

// False if the VM is older still, and laid out otherwise.
bool jdk8_is_known(void);

// Call it when the VM is up. False if it has no JVMTI.
bool jdk8_begin(struct java_interface *vm);

#endif
