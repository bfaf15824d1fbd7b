// Watches a running JVM by polling its performance counters. They hold exact totals, but only the
// latest pause of each kind.
#ifndef RUNTIMES_JVM_ATTACH_H
#define RUNTIMES_JVM_ATTACH_H

#include "runtimes/runtime.h"

struct observer *jvm_attach(const struct target *target, struct problem *problem);

#endif
