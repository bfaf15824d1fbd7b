// What the file of a Go program says about it.
#ifndef RUNTIMES_GO_BINARY_H
#define RUNTIMES_GO_BINARY_H

#include "system/executable.h"

struct go_range {
    uint64_t address, size;
};

struct go_binary {
    char version[32]; // "1.26.3"; empty if the file does not say
    int release;      // 26; 0 if the file does not say
    uint64_t entry;
    // The runtime's variables start as zeros, so they lie in one of these.
    struct go_range with_pointers, without_pointers;
};

bool go_binary_recognise(const struct executable *executable);
struct go_binary go_binary_describe(const struct executable *executable);

#endif
