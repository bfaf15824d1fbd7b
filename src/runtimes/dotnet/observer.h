// Reading a live process's trace, from the probe's pipe or from its diagnostics socket.
#ifndef RUNTIMES_DOTNET_OBSERVER_H
#define RUNTIMES_DOTNET_OBSERVER_H

#include "runtimes/runtime.h"

struct observer *dotnet_accompany(const struct target *target);
struct observer *dotnet_attach(const struct target *target, struct problem *problem);

#endif
