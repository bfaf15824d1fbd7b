#include "core/reckoning.h"

static int64_t time_between(int64_t start, int64_t end, int64_t paused) {
    return start < 0 || end < 0 ? GCS_UNKNOWN : gcs_excess(gcs_excess(end, start), paused);
}

static void reckon_phases(struct gcs_figures *figures, const struct gcs_process *process) {
    const struct gcs_clocks *init = &process->phase_starts[GCS_PHASE_INIT];
    const struct gcs_clocks *mut = &process->phase_starts[GCS_PHASE_MUT];
    const struct gcs_clocks *exit = &process->phase_starts[GCS_PHASE_EXIT];
    const struct gcs_clocks *in_init = &process->paused_in[GCS_PHASE_INIT];
    const struct gcs_clocks *in_exit = &process->paused_in[GCS_PHASE_EXIT];
    int64_t first_cpu = init->cpu >= 0 ? init->cpu : mut->cpu;
    int64_t last_cpu = process->phase_starts[GCS_PHASE_END].cpu;
    int64_t last_time = process->last_time;

    gcs_figures_default(figures, GCS_INIT_CPU, time_between(init->cpu, mut->cpu, in_init->cpu));
    gcs_figures_default(figures, GCS_INIT_ELAPSED,
                        time_between(init->elapsed, mut->elapsed, in_init->elapsed));
    gcs_figures_default(figures, GCS_EXIT_CPU, time_between(exit->cpu, last_cpu, in_exit->cpu));
    // A single moment, such as the start of EXIT or of a log with nothing after it, has no length.
    if (last_time > exit->elapsed)
        gcs_figures_default(figures, GCS_EXIT_ELAPSED,
                            time_between(exit->elapsed, last_time, in_exit->elapsed));
    gcs_figures_default(figures, GCS_TOTAL_CPU, time_between(first_cpu, last_cpu, 0));
    if (last_time > gcs_process_origin(process))
        gcs_figures_default(figures, GCS_TOTAL_ELAPSED, last_time - gcs_process_origin(process));
}

static void take_summary(struct gcs_figures *figures, const struct gcs_summary *summary,
                         const struct gcs_distribution *pauses) {
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
        gcs_figures_default(figures, field, gcs_summary_get(summary, field));
    gcs_figures_add_pauses(figures, pauses);
}

// A collector that was watched and never ran took no time and freed nothing.
static void reckon_idle_collector(struct gcs_figures *figures) {
    gcs_figures_default(figures, GCS_COLLECTIONS_COUNT, 0);
    if (gcs_whole(figures, GCS_COLLECTIONS_COUNT) > 0 || gcs_has(figures, GCS_PAUSES_COUNT))
        return;
    gcs_figures_default(figures, GCS_PAUSES_COUNT, 0);
    gcs_figures_default(figures, GCS_PAUSES_TOTAL, 0);
    gcs_figures_default(figures, GCS_GC_ELAPSED, 0);
    if (gcs_has(figures, GCS_TOTAL_CPU))
        gcs_figures_default(figures, GCS_GC_CPU, 0);
}

// Threads reach their peaks at different times, so the largest is only a floor for the process.
static void label_peaks_of_threads(struct gcs_figures *figures, const struct gcs_process *process) {
    static const enum gcs_field peaks[] = {GCS_BYTES_MAX_HEAP, GCS_BYTES_MAX_LIVE,
                                           GCS_BYTES_MAX_SLOP, GCS_BYTES_PEAK_MEMORY};
    for (size_t i = 0; i < GCS_COUNT_OF(peaks); i++) {
        size_t reporters = 0;
        int64_t largest = GCS_UNKNOWN;
        for (size_t j = 0; j < process->thread_count; j++) {
            int64_t peak = gcs_summary_get(process->threads[j].summary, peaks[i]);
            reporters += peak > 0;
            largest = gcs_max(largest, peak);
        }
        if (reporters > 1 && largest == gcs_whole(figures, peaks[i]))
            gcs_figures_weaken(figures, peaks[i], GCS_LOWER_BOUND);
    }
}

static bool comes_from_launcher(enum gcs_field field) {
    return field == GCS_BYTES_MAX_RSS || field == GCS_TOTAL_CPU || field == GCS_TOTAL_ELAPSED;
}

static bool is_phase_length(enum gcs_field field) {
    return field == GCS_INIT_CPU || field == GCS_INIT_ELAPSED || field == GCS_EXIT_CPU ||
           field == GCS_EXIT_ELAPSED;
}

static void label_gaps(struct gcs_figures *figures, const struct gcs_process *process,
                       const struct gcs_summary *summary) {
    if (!process->finished)
        gcs_figures_weaken(figures, GCS_BYTES_ALLOCATED, GCS_LOWER_BOUND);
    if (summary->pauses_without_cpu > 0 && gcs_has(figures, GCS_GC_CPU) &&
        summary->pauses_without_cpu < summary->pauses.moments.count)
        gcs_figures_weaken(figures, GCS_GC_CPU, GCS_LOWER_BOUND);
    if (summary->tallied > 0) {
        gcs_figures_weaken(figures, GCS_PAUSES_COUNT, GCS_LOWER_BOUND);
        gcs_figures_weaken(figures, GCS_PAUSES_TOTAL, GCS_LOWER_BOUND);
    }
    if (process->lost_events == 0)
        return;
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
        if (!comes_from_launcher(field) && !is_phase_length(field))
            gcs_figures_weaken(figures, field,
                               gcs_fields[field].merge == GCS_DERIVED ? GCS_ESTIMATE
                                                                      : GCS_LOWER_BOUND);
}

// What the source said of its own figures.
static void label_as_told(struct gcs_figures *figures, const struct gcs_process *process) {
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++) {
        gcs_figures_weaken(figures, field, process->accuracy[field]);
        if (process->withdrawn >> field & 1U)
            figures->accuracy[field] = GCS_ABSENT;
    }
    // If the pauses are rounded, so is all that is said of their lengths.
    for (enum gcs_field field = GCS_PAUSES_MIN; field <= GCS_PAUSES_MAX; field++)
        if (process->accuracy[GCS_PAUSES_TOTAL] == GCS_COARSE)
            gcs_figures_weaken(figures, field, GCS_COARSE);
}

static void finish_figures(struct gcs_figures *figures, const struct gcs_process *process,
                           const struct gcs_summary *summary) {
    label_gaps(figures, process, summary);
    label_as_told(figures, process);
    gcs_figures_derive(figures);
    label_as_told(figures, process);
}

void gcs_reckon_process(struct gcs_figures *figures, const struct gcs_process *process,
                        const struct gcs_distribution *pauses) {
    take_summary(figures, &process->total, pauses);
    reckon_phases(figures, process);
    if (process->details[GCS_DETAIL_UNOBSERVED]) {
        for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
            if (!comes_from_launcher(field))
                figures->accuracy[field] = GCS_ABSENT;
        label_as_told(figures, process);
        return;
    }
    reckon_idle_collector(figures);
    int64_t *paused = &figures->values[GCS_GC_ELAPSED].whole;
    *paused = gcs_excess(*paused, process->overlap);
    if (process->coverage.missed && process->thread_count > 1)
        gcs_figures_weaken(figures, GCS_GC_ELAPSED, GCS_LOWER_BOUND);
    label_peaks_of_threads(figures, process);
    finish_figures(figures, process, &process->total);
}

void gcs_reckon_thread(struct gcs_figures *figures, const struct gcs_process *process,
                       const struct gcs_thread *thread, const struct gcs_distribution *pauses) {
    take_summary(figures, thread->summary, pauses);
    int64_t lifetime = thread->lifetime;
    if (thread->running_since >= 0)
        lifetime =
            gcs_add(gcs_max(lifetime, 0), gcs_excess(process->last_time, thread->running_since));
    gcs_figures_default(figures, GCS_TOTAL_ELAPSED, lifetime);
    finish_figures(figures, process, thread->summary);
}
