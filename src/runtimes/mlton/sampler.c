#include "runtimes/mlton/sampler.h"

#include <stdlib.h>

#include "runtimes/mlton/state.h"
#include "system/memory.h"
#include "system/proc.h"
#include "system/remote_memory.h"

// The program's own C variables come before the state, and few of the runtime's or libc's after it.
enum { SEARCHED_BYTES_MAX = 1 << 20, SEARCHES_MAX = 250 };

void mlton_sampler_start(struct mlton_sampler *sampler, const struct executable *executable) {
    *sampler = (struct mlton_sampler){0};
    mlton_summary_clear(&sampler->latest);
    uint64_t lowest = UINT64_MAX;
    Elf64_Phdr segment;
    for (size_t i = 0; executable_segment(executable, i, &segment); i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        lowest = segment.p_vaddr < lowest ? segment.p_vaddr : lowest;
        if (segment.p_memsz <= segment.p_filesz)
            continue;
        uint64_t size = segment.p_memsz - segment.p_filesz;
        sampler->variables_size = (size < SEARCHED_BYTES_MAX ? size : SEARCHED_BYTES_MAX) & ~7UL;
        sampler->variables =
            ((segment.p_vaddr + segment.p_memsz) & ~7UL) - sampler->variables_size - lowest;
        sampler->searches_left = SEARCHES_MAX;
    }
}

// Options may have changed the ratios by now, but only within these limits.
static bool are_controls(const struct mlton_controls *controls) {
    return controls->large_sequence_size == MLTON_LARGE_SEQUENCE_SIZE && controls->ratios[0] > 1 &&
           controls->ratios[1] > 1 && controls->ratios[2] > 1 && controls->summary_file &&
           controls->statistics.max_heap > 0;
}

static void search(struct mlton_sampler *sampler, pid_t pid) {
    uintptr_t start = proc_mapping_start(pid, "/") + sampler->variables;
    size_t size = sampler->variables_size;
    char *copy = allocate(size + 1, 1);
    if (read_remote_memory(pid, start, copy, size))
        for (size_t at = 0; at + sizeof(struct mlton_controls) <= size; at += sizeof(void *))
            if (are_controls((const void *)(copy + at)))
                sampler->controls = start + at;
    free(copy);
    sampler->searches_left--;
}

static void summarise(struct mlton_summary *summary, const struct mlton_controls *controls) {
    const struct mlton_statistics *statistics = &controls->statistics;
    // The runtime times its collections only if it has been asked for a summary.
    bool is_timed = mlton_cpu_in(&controls->in_pauses) > 0;
    for (enum mlton_kind kind = 0; kind <= MLTON_MINOR; kind++)
        summary->rows[kind] =
            (struct mlton_row){mlton_count_of(statistics, kind),
                               is_timed ? mlton_cpu_in(&controls->in_kind[kind]) : GCS_UNKNOWN,
                               mlton_survivors_of(statistics, kind)};
    summary->amounts[MLTON_GC_TIME] = is_timed ? mlton_cpu_in(&controls->in_pauses) : GCS_UNKNOWN;
    summary->amounts[MLTON_ALLOCATED] = statistics->allocated;
    summary->amounts[MLTON_MAX_LIVE] = statistics->max_live;
    summary->amounts[MLTON_MAX_HEAP] = statistics->max_heap;
    summary->amounts[MLTON_MAX_STACK] = statistics->max_stack;
    summary->next_entry = MLTON_MAX_STACK + 1;
}

void mlton_sample(struct mlton_sampler *sampler, pid_t pid) {
    if (!sampler->controls && sampler->searches_left > 0)
        search(sampler, pid);
    struct mlton_controls controls;
    if (sampler->controls &&
        read_remote_memory(pid, sampler->controls, &controls, sizeof controls) &&
        are_controls(&controls) &&
        controls.statistics.allocated >= sampler->latest.amounts[MLTON_ALLOCATED])
        summarise(&sampler->latest, &controls);
}

void mlton_sampler_send(const struct mlton_sampler *sampler, struct gcs_stream *stream) {
    static const enum gcs_field sampled[] = {
        GCS_BYTES_COPIED,    GCS_BYTES_PROMOTED,    GCS_BYTES_MAX_HEAP,          GCS_BYTES_MAX_LIVE,
        GCS_BYTES_MAX_STACK, GCS_COLLECTIONS_COUNT, GCS_COLLECTIONS_COMPACTIONS, GCS_GC_CPU};
    mlton_summary_send(&sampler->latest, NULL, stream);
    gcs_send_accuracies(stream, sampled, GCS_COUNT_OF(sampled), GCS_LOWER_BOUND);
}
