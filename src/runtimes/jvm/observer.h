// Gives meaning to the probe's raw events, and reads the threads' allocation from outside so that
// it is known after kill -9 too.
#ifndef RUNTIMES_JVM_OBSERVER_H
#define RUNTIMES_JVM_OBSERVER_H

#include "runtimes/runtime.h"

struct observer *jvm_accompany(const struct target *target);

#endif
