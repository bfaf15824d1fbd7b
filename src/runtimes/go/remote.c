#include "runtimes/go/remote.h"

#include <errno.h>
#include <unistd.h>

#include "core/procfs.h"

// The linker sorts variables by size, so the runtime's come before any large array of the program.
enum { SEARCH_BYTES_MAX = 2 << 20, CHUNK_WORDS = 4096 };

// 0 if the process has ended.
static uint64_t entry_in_memory(pid_t pid) {
    Elf64_auxv_t vector[64];
    int file = gcs_proc_open(pid, "auxv");
    if (file < 0)
        return 0;
    ssize_t size = read(file, vector, sizeof vector);
    close(file);
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *vector; i++)
        if (vector[i].a_type == AT_ENTRY)
            return vector[i].a_un.a_val;
    errno = ESRCH;
    return 0;
}

bool go_remote_open(struct go_remote *remote, pid_t pid, const struct go_binary *binary) {
    uint64_t entry = entry_in_memory(pid);
    *remote = (struct go_remote){.memory = entry ? gcs_proc_open(pid, "mem") : -1,
                                 .variables = {binary->without_pointers, binary->with_pointers}};
    for (size_t i = 0; i < GCS_COUNT_OF(remote->variables); i++)
        remote->variables[i].address += entry - binary->entry;
    return remote->memory >= 0;
}

void go_remote_close(struct go_remote *remote) {
    if (remote->memory >= 0)
        close(remote->memory);
    remote->memory = -1;
}

bool go_remote_read(const struct go_remote *remote, uint64_t address, uint64_t *words,
                    size_t count) {
    return address <= INT64_MAX && pread(remote->memory, words, count * GO_WORD, (off_t)address) ==
                                       (ssize_t)(count * GO_WORD);
}

bool go_remote_is_alive(const struct go_remote *remote) {
    uint64_t word = 0;
    return go_remote_read(remote, remote->variables[0].address, &word, 1);
}

// The two ranges are searched in step, so that neither is read far when the other has the answer.
uint64_t go_remote_find(const struct go_remote *remote, size_t count, go_pattern *matches,
                        const void *context) {
    uint64_t words[CHUNK_WORDS];
    for (size_t first = 0; first < SEARCH_BYTES_MAX / GO_WORD; first += CHUNK_WORDS - count + 1)
        for (size_t i = 0; i < GCS_COUNT_OF(remote->variables); i++) {
            const struct go_range *range = &remote->variables[i];
            if (range->size / GO_WORD < first + count)
                continue;
            size_t left = range->size / GO_WORD - first;
            size_t length = left < CHUNK_WORDS ? left : CHUNK_WORDS;
            uint64_t address = range->address + first * GO_WORD;
            if (!go_remote_read(remote, address, words, length))
                return 0;
            for (size_t at = 0; at + count <= length; at++)
                if (matches(&words[at], context))
                    return address + at * GO_WORD;
        }
    return 0;
}

uint64_t go_field(const uint64_t *words, size_t offset, size_t size) {
    uint64_t value = 0;
    size_t padding = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof value - size : 0;
    memcpy((char *)&value + padding, (const char *)words + offset, size);
    return value;
}
