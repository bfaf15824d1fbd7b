// Reads a Go program from outside: its environment, descriptors and code are left as they are.
#ifndef RUNTIMES_GO_OBSERVER_H
#define RUNTIMES_GO_OBSERVER_H

#include "runtimes/runtime.h"

struct observer *go_follow(const struct target *target);
struct observer *go_attach(const struct target *target, struct problem *problem);

#endif
