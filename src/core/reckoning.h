// Turns running totals into figures: how long each phase took, what is known to be zero, and which
// figures are only bounds.
#ifndef GCS_RECKONING_H
#define GCS_RECKONING_H

#include "core/figures.h"
#include "core/process.h"

// `figures` starts empty, and `pauses` is the distribution of the same summary.
void gcs_reckon_process(struct gcs_figures *figures, const struct gcs_process *process,
                        const struct gcs_distribution *pauses);
void gcs_reckon_thread(struct gcs_figures *figures, const struct gcs_process *process,
                       const struct gcs_thread *thread, const struct gcs_distribution *pauses);

#endif
