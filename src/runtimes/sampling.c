#include "runtimes/sampling.h"

#include <stdlib.h>

#include "core/field.h"
#include "system/memory.h"
#include "system/proc.h"
#include "system/remote_memory.h"

int64_t sampling_interval(int64_t shortest, int64_t started) {
    enum { AGE_IN_INTERVALS = 400 };
    int64_t least = gcs_min((gcs_now() - started) / AGE_IN_INTERVALS, 100 * GCS_MILLISECOND);
    int64_t interval = shortest;
    while (interval < least)
        interval *= 2;
    return interval;
}

void remote_search(struct remote_structure *structure, pid_t pid, uintptr_t start, size_t length) {
    char *copy = allocate(length + 1, 1);
    if (read_remote_memory(pid, start, copy, length))
        for (size_t at = 0; !structure->address && at + structure->size <= length;
             at += sizeof(void *))
            if (structure->matches(copy + at))
                structure->address = start + at;
    free(copy);
}

bool remote_read(const struct remote_structure *structure, pid_t pid, void *copy) {
    return structure->address &&
           read_remote_memory(pid, structure->address, copy, structure->size) &&
           structure->matches(copy);
}

// The program's own variables come before the runtime's, and few of libc's after them.
struct static_variables static_variables_of(const struct executable *executable) {
    enum { LENGTH_MAX = 1 << 20 };
    struct static_variables variables = {0};
    uint64_t lowest = UINT64_MAX;
    Elf64_Phdr segment;
    for (size_t i = 0; executable_segment(executable, i, &segment); i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        lowest = segment.p_vaddr < lowest ? segment.p_vaddr : lowest;
        if (segment.p_memsz <= segment.p_filesz)
            continue;
        uint64_t length = segment.p_memsz - segment.p_filesz;
        variables.length = (length < LENGTH_MAX ? length : LENGTH_MAX) & -sizeof(void *);
        variables.offset =
            ((segment.p_vaddr + segment.p_memsz) & -sizeof(void *)) - variables.length - lowest;
    }
    return variables;
}

bool remote_read_variable(struct remote_structure *structure, pid_t pid,
                          struct static_variables variables, void *copy) {
    if (!structure->address)
        remote_search(structure, pid, proc_mapping_start(pid, "/") + variables.offset,
                      variables.length);
    return remote_read(structure, pid, copy);
}
