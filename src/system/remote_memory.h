// Reading the memory of a descendant, which goes on running meanwhile.
#ifndef SYSTEM_REMOTE_MEMORY_H
#define SYSTEM_REMOTE_MEMORY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/uio.h>

// False unless all of it could be read.
static inline bool read_remote_memory(pid_t pid, uintptr_t address, void *buffer, size_t size) {
    struct iovec here = {buffer, size}, there = {(void *)address, size};
    return process_vm_readv(pid, &here, 1, &there, 1, 0) == (ssize_t)size;
}

#endif
