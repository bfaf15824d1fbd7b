#include "runtimes/mlton/sampler.h"

#include "runtimes/mlton/state.h"

// Options may have changed the ratios by now, but only within these limits.
static bool are_controls(const void *copy) {
    const struct mlton_controls *controls = copy;
    return controls->large_sequence_size == MLTON_LARGE_SEQUENCE_SIZE && controls->ratios[0] > 1 &&
           controls->ratios[1] > 1 && controls->ratios[2] > 1 && controls->summary_file &&
           controls->statistics.max_heap > 0;
}

void mlton_sampler_start(struct mlton_sampler *sampler, const struct executable *executable) {
    sampler->variables = static_variables_of(executable);
    sampler->controls = (struct remote_structure){sizeof(struct mlton_controls), are_controls, 0};
    mlton_summary_clear(&sampler->latest);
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
    struct mlton_controls controls;
    if (remote_read_variable(&sampler->controls, pid, sampler->variables, &controls) &&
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
