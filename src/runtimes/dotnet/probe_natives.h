// The native functions behind some methods of System.GC and System.Environment. The profiling
// interface has nothing like them.
#ifndef RUNTIMES_DOTNET_PROBE_NATIVES_H
#define RUNTIMES_DOTNET_PROBE_NATIVES_H

#include <stdbool.h>
#include <stdint.h>
#include <uchar.h>

enum { GENERATION_COUNT = 5 }; // the large and pinned objects come last

struct generation_size {
    int64_t size, gaps;
};

// The managed class GCMemoryInfoData, unchanged since .NET 5, with room to grow.
struct memory_info {
    void *type;
    int64_t high_load, available, load;
    int64_t heap, gaps, committed, survivors, pinned_objects, awaiting_finalizers, serial;
    int32_t generation, pause_percent;
    bool compacted, concurrent;
    struct {
        struct generation_size before, after;
    } generations[GENERATION_COUNT];
    int64_t pause_ticks[2]; // of 100 ns; only a background collection has a second
    int64_t spare[64];
};

enum memory_info_kind { LAST_OF_ANY_KIND = 0, LAST_YOUNG = 1, LAST_IN_BACKGROUND = 3 };

// These only read the collector's counters, so any thread may call them once the heap exists.
struct natives {
    int64_t (*allocated_bytes)(bool precise); // only false is safe
    void (*memory_info)(struct memory_info *info, int32_t kind);
    bool (*is_server)(void);
};

extern struct natives natives;

// `inside_runtime` is any address in the object that holds the runtime. False unless all are found.
bool find_natives(const void *inside_runtime);

// It changes the runtime's copy of the environment, which is the one that the program sees.
typedef int32_t variable_setter(const char16_t *name, const char16_t *value);

// NULL if there is none.
variable_setter *find_variable_setter(const void *inside_runtime);

#endif
