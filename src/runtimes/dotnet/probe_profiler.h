// The probe's library doubles as a profiler: a COM object that the runtime calls.
#ifndef RUNTIMES_DOTNET_PROBE_PROFILER_H
#define RUNTIMES_DOTNET_PROBE_PROFILER_H

#include <stdint.h>

#include "preload/entry.h"

// The library makes only one class, so any id would do.
#define PROFILER_CLASS_ID "{67637374-6174-7300-8000-646f746e6574}"

struct guid;

// The runtime finds the profiler through this.
EXPORTED int32_t DllGetClassObject(const struct guid *class_id, const struct guid *interface_id,
                                   void **object);

#endif
