// Reads the runtime's counters from outside, as the summary that it would print now.
#ifndef RUNTIMES_MLTON_SAMPLER_H
#define RUNTIMES_MLTON_SAMPLER_H

#include "runtimes/mlton/summary.h"
#include "runtimes/sampling.h"

struct mlton_sampler {
    struct static_variables variables;
    struct remote_structure controls;
    struct mlton_summary latest;
};

void mlton_sampler_start(struct mlton_sampler *sampler, const struct executable *executable);

// Keeps the sample before if the process cannot be read, or runs another program now.
void mlton_sample(struct mlton_sampler *sampler, pid_t pid);

// Sends the latest sample, as lower bounds.
void mlton_sampler_send(const struct mlton_sampler *sampler, struct gcs_stream *stream);

#endif
