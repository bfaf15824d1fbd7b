// What GCSTATS_DISABLE leaves of the library: a count of collections. Include gcstats.h instead.
#ifndef GCSTATS_GCSTATS_DISABLED_H
#define GCSTATS_GCSTATS_DISABLED_H

#include <stdlib.h>

// Every thread is handed the one recorder.
struct gcstats {
    struct gcstats_recorder recorder;
    GCSTATS_STD atomic_llong collections;
};

// clang-format off
GCSTATS_API struct gcstats *gcstats_open(const char *runtime, const struct gcstats_options *options)
    { (void)runtime, (void)options; return (struct gcstats *)calloc(1, sizeof(struct gcstats)); }
GCSTATS_API void gcstats_close(struct gcstats *stats)
    { free(stats); }
GCSTATS_API struct gcstats_recorder *gcstats_recorder_open(struct gcstats *stats)
    { return (struct gcstats_recorder *)stats; }
GCSTATS_API int64_t gcstats_collections(struct gcstats *stats)
    { return stats ? atomic_load(&stats->collections) : GCSTATS_UNKNOWN; }

GCSTATS_API int gcstats_end(struct gcstats_recorder *recorder, int64_t bytes_in_use) {
    (void)bytes_in_use;
    if (recorder)
        ((struct gcstats *)recorder)->collections++;
    return GCSTATS_OK;
}

GCSTATS_API int gcstats_print(struct gcstats *stats, FILE *out, const char *layout) {
    (void)layout;
    if (!stats || !out)
        return GCSTATS_MISUSE;
    return fprintf(out, "%lld collections (statistics are compiled out)\n",
                   (long long)gcstats_collections(stats)) < 0 ? GCSTATS_WRITE_FAILED : GCSTATS_OK;
}

GCSTATS_API int gcstats_kind(struct gcstats *stats, const char *name, unsigned flags)
    { (void)stats, (void)name, (void)flags; return 0; }
GCSTATS_API int gcstats_counter(struct gcstats *stats, const char *name)
    { (void)stats, (void)name; return 0; }
GCSTATS_API int gcstats_enter(struct gcstats *stats, enum gcstats_phase phase)
    { (void)stats, (void)phase; return GCSTATS_OK; }
GCSTATS_API int gcstats_recorder_thread(const struct gcstats_recorder *recorder)
    { (void)recorder; return 0; }
GCSTATS_API void gcstats_recorder_close(struct gcstats_recorder *recorder)
    { (void)recorder; }
GCSTATS_API int gcstats_begin(struct gcstats_recorder *recorder, int kind, const char *cause,
                              unsigned flags, int64_t bytes_in_use)
    { (void)recorder, (void)kind, (void)cause, (void)flags, (void)bytes_in_use; return GCSTATS_OK; }
GCSTATS_API int gcstats_moved(struct gcstats_recorder *recorder, int64_t copied, int64_t promoted)
    { (void)recorder, (void)copied, (void)promoted; return GCSTATS_OK; }
GCSTATS_API int gcstats_resume(struct gcstats_recorder *recorder)
    { (void)recorder; return GCSTATS_OK; }
GCSTATS_API int gcstats_pause(struct gcstats_recorder *recorder)
    { (void)recorder; return GCSTATS_OK; }
GCSTATS_API int gcstats_concurrent_begin(struct gcstats_recorder *recorder, const char *name)
    { (void)recorder, (void)name; return GCSTATS_OK; }
GCSTATS_API int gcstats_concurrent_end(struct gcstats_recorder *recorder)
    { (void)recorder; return GCSTATS_OK; }
GCSTATS_API int gcstats_peak(struct gcstats_recorder *recorder, enum gcstats_peak peak,
                             int64_t bytes)
    { (void)recorder, (void)peak, (void)bytes; return GCSTATS_OK; }
GCSTATS_API int gcstats_count(struct gcstats_recorder *recorder, int counter, int64_t amount)
    { (void)recorder, (void)counter, (void)amount; return GCSTATS_OK; }
GCSTATS_API struct gcstats_snapshot *gcstats_snapshot_take(struct gcstats *stats)
    { (void)stats; return NULL; }
GCSTATS_API void gcstats_snapshot_free(struct gcstats_snapshot *snapshot)
    { (void)snapshot; }
GCSTATS_API int64_t gcstats_figure(const struct gcstats_snapshot *snapshot, int thread,
                                   const char *path)
    { (void)snapshot, (void)thread, (void)path; return GCSTATS_UNKNOWN; }
GCSTATS_API double gcstats_real_figure(const struct gcstats_snapshot *snapshot, int thread,
                                       const char *path)
    { (void)snapshot, (void)thread, (void)path; return GCSTATS_UNKNOWN; }
GCSTATS_API int64_t gcstats_percentile(const struct gcstats_snapshot *snapshot, int thread,
                                       double percent)
    { (void)snapshot, (void)thread, (void)percent; return GCSTATS_UNKNOWN; }
// clang-format on

#endif
