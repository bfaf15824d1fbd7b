// HotSpot exports tables that describe its own structures, for debuggers. These look things up in
// them.
//
// `types` and `fields` are lists of words, for names that differ between versions. Each function
// gives NULL, or -1, for what this VM does not have, and passes a NULL object on.
#ifndef RUNTIMES_JVM_PROBE_STRUCTS_H
#define RUNTIMES_JVM_PROBE_STRUCTS_H

#include <stdint.h>

#include "core/text.h"

#define JVM_LIBRARY "libjvm.so"

// False if the VM is not HotSpot. The rest may be used only after this.
bool vm_find_tables(void);

int64_t vm_offset(const char *types, const char *fields);
void *vm_static(const char *types, const char *fields);

// The address of a field of `object`.
const void *vm_field(const void *object, const char *types, const char *fields);

// The object that a field holds or points to.
const void *vm_part(const void *object, const char *types, const char *fields);

// The pointer that is stored at `address`.
static inline const void *vm_follow(const void *address) {
    return address ? *(const void *const *)address : NULL;
}

int64_t vm_constant(const char *names);

// Whether a Boolean -XX flag is on.
bool vm_flag(const char *name);

// The performance counters; empty under -XX:-UsePerfData.
struct gcs_text vm_counters(void);

#endif
