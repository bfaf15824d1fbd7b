// The memory of a running Go program, as 8-byte words. All of it is untrusted.
#ifndef RUNTIMES_GO_REMOTE_H
#define RUNTIMES_GO_REMOTE_H

#include <sys/types.h>

#include "runtimes/go/binary.h"

#define GO_WORD sizeof(uint64_t)

// It stays with one run of one program: after exec or the end, every read fails.
struct go_remote {
    int memory;                   // -1 if it is not open
    struct go_range variables[2]; // those without pointers, then those with
};

// False, with errno set, if the process is not ours to read or has ended.
bool go_remote_open(struct go_remote *remote, pid_t pid, const struct go_binary *binary);
void go_remote_close(struct go_remote *remote);

bool go_remote_read(const struct go_remote *remote, uint64_t address, uint64_t *words,
                    size_t count);

bool go_remote_is_alive(const struct go_remote *remote);

// Whether `words` are those of the wanted variable.
typedef bool go_pattern(const uint64_t *words, const void *context);

// The address of the first `count` words among the variables that match, or 0.
uint64_t go_remote_find(const struct go_remote *remote, size_t count, go_pattern *matches,
                        const void *context);

// A field of `size` bytes that starts `offset` bytes into `words`.
uint64_t go_field(const uint64_t *words, size_t offset, size_t size);

#endif
