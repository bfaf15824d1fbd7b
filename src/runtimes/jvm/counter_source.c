#include "runtimes/jvm/counter_source.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/procfs.h"
#include "runtimes/jvm/counters.h"
#include "system/memory.h"
#include "system/proc.h"

enum {
    COUNTERS_SIZE_MAX = 2 << 20, // HotSpot's own limit
    VARIABLES_SIZE_MAX = 16 << 20,
    SEGMENTS_MAX = 32,
    PAGE = 4096,
};

static bool read_exactly(int file, void *buffer, size_t size, uint64_t offset) {
    return pread(file, buffer, size, (off_t)offset) == (ssize_t)size;
}

static bool has_counters_at(struct jvm_counter_source *source, uint64_t offset) {
    char header[JVM_COUNTERS_HEADER_SIZE];
    if (!read_exactly(source->file, header, sizeof header, offset))
        return false;
    source->offset = (off_t)offset;
    source->size = jvm_counters_size((struct gcs_text){header, sizeof header});
    return source->size > sizeof header && source->size <= COUNTERS_SIZE_MAX;
}

// The path is as the process sees it, which may be in a container. It is the process's to choose,
// so only a plain file is opened for reading.
static bool open_shared_file(struct jvm_counter_source *source, pid_t pid) {
    char *mapped = proc_find_mapping(pid, "/hsperfdata_");
    if (!mapped)
        return false;
    char *path = format_text("/proc/%ld/root%s", (long)pid, mapped);
    int place = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    free(path);
    free(mapped);
    if (place < 0)
        return false;
    struct stat status;
    char *name = format_text("fd/%d", place);
    if (fstat(place, &status) == 0 && S_ISREG(status.st_mode))
        source->file = gcs_proc_open(0, name);
    free(name);
    close(place);
    return source->file >= 0 && has_counters_at(source, 0);
}

// One of the VM's variables points to the counters, which start a page.
static bool search_variables(struct jvm_counter_source *source, uint64_t start, size_t size) {
    size_t count = size / sizeof(uint64_t);
    uint64_t *words = allocate(count + 1, sizeof *words);
    bool found = false;
    if (read_exactly(source->file, words, count * sizeof *words, start))
        for (size_t i = 0; !found && i < count; i++)
            found = words[i] > 0 && words[i] % PAGE == 0 && has_counters_at(source, words[i]);
    free(words);
    return found;
}

static bool search_library(struct jvm_counter_source *source, uintptr_t library) {
    Elf64_Ehdr header;
    if (!read_exactly(source->file, &header, sizeof header, library))
        return false;
    for (size_t i = 0; i < header.e_phnum && i < SEGMENTS_MAX; i++) {
        Elf64_Phdr segment;
        if (read_exactly(source->file, &segment, sizeof segment,
                         library + header.e_phoff + i * sizeof segment) &&
            segment.p_type == PT_LOAD && (segment.p_flags & PF_W) &&
            segment.p_memsz <= VARIABLES_SIZE_MAX &&
            search_variables(source, (library + segment.p_vaddr) & -sizeof(uint64_t),
                             segment.p_memsz))
            return true;
    }
    return false;
}

// Under -XX:+PerfDisableSharedMem, or if the file has been deleted.
static bool open_memory(struct jvm_counter_source *source, pid_t pid, struct problem *problem) {
    source->file = gcs_proc_open(pid, "mem");
    if (source->file < 0)
        return fail(problem, "it has no hsperfdata file, and its memory may not be read; run "
                             "gcstats as root");
    return search_library(source, proc_mapping_start(pid, "/libjvm.so")) ||
           fail(problem, "it keeps no performance counters (-XX:-UsePerfData); start it with "
                         "`gcstats COMMAND` instead");
}

bool jvm_counter_source_open(struct jvm_counter_source *source, pid_t pid,
                             struct problem *problem) {
    *source = (struct jvm_counter_source){.file = -1};
    if (!open_shared_file(source, pid)) {
        jvm_counter_source_close(source);
        if (!open_memory(source, pid, problem))
            return false;
    }
    source->copy = allocate(source->size, 1);
    return jvm_counter_source_refresh(source) || fail(problem, "it has ended");
}

bool jvm_counter_source_refresh(struct jvm_counter_source *source) {
    return read_exactly(source->file, source->copy, source->size, (uint64_t)source->offset);
}

void jvm_counter_source_close(struct jvm_counter_source *source) {
    if (source->file >= 0)
        close(source->file);
    free(source->copy);
    *source = (struct jvm_counter_source){.file = -1};
}
