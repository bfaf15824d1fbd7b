#include "source/log/unpackers.h"

#include <dlfcn.h>

void *load_unpacker(const char *name, struct problem *problem) {
    void *handle = dlopen(name, RTLD_LAZY);
    if (!handle)
        fail(problem, "it is packed, and %s", dlerror());
    return handle;
}

bool fail_as_damaged(const char *cause, struct problem *problem) {
    return fail(problem, "it is a damaged archive (%s)", cause ? cause : "cut short");
}
