// Every figure that a report can hold, declared once. This table drives JSON, metrics, budgets,
// comparisons and the manual.
#ifndef GCS_FIELD_H
#define GCS_FIELD_H

#include <stdbool.h>
#include <stdint.h>

// The version of the JSON report, whose keys are the paths below.
enum { GCS_JSON_SCHEMA = 1 };

enum gcs_unit { GCS_BYTES, GCS_NANOSECONDS, GCS_NUMBER, GCS_SHARE, GCS_BYTES_PER_SECOND };

// How two readings of a field combine. A derived field is computed from others for each report.
enum gcs_merge { GCS_SUM, GCS_PEAK, GCS_DERIVED };

// ROW(id, JSON path, unit, merge rule, help). Recordings store a row's position: add at the end.
// clang-format off
#define GCS_FIELDS(ROW) \
    ROW(BYTES_ALLOCATED, "bytes.allocated", BYTES, SUM, "Allocated in the collected heap, from the start to the last moment seen") \
    ROW(BYTES_COLLECTED, "bytes.collected", BYTES, SUM, "Freed by collections") \
    ROW(BYTES_COPIED, "bytes.copied", BYTES, SUM, "Survivors that collections moved") \
    ROW(BYTES_PROMOTED, "bytes.promoted", BYTES, SUM, "Moved out of the youngest generation") \
    ROW(BYTES_ALLOCATED_MINOR, "bytes.allocated_minor", BYTES, SUM, "Allocated in the minor heap") \
    ROW(BYTES_ALLOCATED_MAJOR, "bytes.allocated_major", BYTES, SUM, "Allocated in the major heap, promotions included") \
    ROW(BYTES_MALLOC, "bytes.malloc", BYTES, SUM, "Allocated for objects outside the collected heap") \
    ROW(BYTES_MAX_HEAP, "bytes.max_heap", BYTES, PEAK, "The heap at its largest") \
    ROW(BYTES_MAX_LIVE, "bytes.max_live", BYTES, PEAK, "The most data that survived a full collection") \
    ROW(BYTES_MAX_SLOP, "bytes.max_slop", BYTES, PEAK, "The largest gap between memory held and memory in use") \
    ROW(BYTES_PEAK_MEMORY, "bytes.peak_memory", BYTES, PEAK, "The most memory that the collector held from the system") \
    ROW(BYTES_MAX_RSS, "bytes.max_rss", BYTES, PEAK, "The largest resident set of the whole process") \
    ROW(BYTES_MAX_STACK, "bytes.max_stack", BYTES, PEAK, "The largest stack") \
    ROW(COLLECTIONS_COUNT, "collections.count", NUMBER, SUM, "Collections, as the runtime counts them") \
    ROW(COLLECTIONS_FORCED, "collections.forced", NUMBER, SUM, "Collections that the program asked for") \
    ROW(COLLECTIONS_COMPACTIONS, "collections.compactions", NUMBER, SUM, "Compactions of the heap") \
    ROW(PAUSES_COUNT, "pauses.count", NUMBER, SUM, "Intervals in which the collector stopped the program") \
    ROW(PAUSES_TOTAL, "pauses.total_ns", NANOSECONDS, SUM, "All pauses added up") \
    ROW(PAUSES_MIN, "pauses.min_ns", NANOSECONDS, DERIVED, "The shortest pause") \
    ROW(PAUSES_MEAN, "pauses.mean_ns", NANOSECONDS, DERIVED, "The mean pause") \
    ROW(PAUSES_STDDEV, "pauses.stddev_ns", NANOSECONDS, DERIVED, "The standard deviation of the pauses") \
    ROW(PAUSES_P50, "pauses.p50_ns", NANOSECONDS, DERIVED, "The median pause") \
    ROW(PAUSES_P90, "pauses.p90_ns", NANOSECONDS, DERIVED, "The 90th percentile of the pauses") \
    ROW(PAUSES_P99, "pauses.p99_ns", NANOSECONDS, DERIVED, "The 99th percentile of the pauses") \
    ROW(PAUSES_P999, "pauses.p999_ns", NANOSECONDS, DERIVED, "The 99.9th percentile of the pauses") \
    ROW(PAUSES_MAX, "pauses.max_ns", NANOSECONDS, PEAK, "The longest pause") \
    ROW(INIT_CPU, "time.init.cpu_ns", NANOSECONDS, SUM, "CPU time of the runtime's start-up, less its pauses") \
    ROW(INIT_ELAPSED, "time.init.elapsed_ns", NANOSECONDS, SUM, "Elapsed time of the runtime's start-up, less its pauses") \
    ROW(MUT_CPU, "time.mut.cpu_ns", NANOSECONDS, DERIVED, "CPU time that is not INIT, GC or EXIT") \
    ROW(MUT_ELAPSED, "time.mut.elapsed_ns", NANOSECONDS, DERIVED, "Elapsed time that is not INIT, GC or EXIT") \
    ROW(GC_CPU, "time.gc.cpu_ns", NANOSECONDS, SUM, "CPU time in pauses") \
    ROW(GC_ELAPSED, "time.gc.elapsed_ns", NANOSECONDS, SUM, "Elapsed time in which at least one thread was paused") \
    ROW(EXIT_CPU, "time.exit.cpu_ns", NANOSECONDS, SUM, "CPU time of the runtime's shutdown, less its pauses") \
    ROW(EXIT_ELAPSED, "time.exit.elapsed_ns", NANOSECONDS, SUM, "Elapsed time of the runtime's shutdown, less its pauses") \
    ROW(TOTAL_CPU, "time.total.cpu_ns", NANOSECONDS, SUM, "All CPU time") \
    ROW(TOTAL_ELAPSED, "time.total.elapsed_ns", NANOSECONDS, SUM, "All elapsed time") \
    ROW(CONCURRENT_CPU, "concurrent.cpu_ns", NANOSECONDS, SUM, "CPU time of collector work beside the running program; part of MUT") \
    ROW(CONCURRENT_ELAPSED, "concurrent.elapsed_ns", NANOSECONDS, SUM, "Concurrent phases added up") \
    ROW(SAFEPOINTS_COUNT, "safepoints.count", NUMBER, SUM, "Times that the runtime stopped all threads, for any reason") \
    ROW(SAFEPOINTS_TOTAL, "safepoints.total_ns", NANOSECONDS, SUM, "Time at safepoints, the wait to reach them included") \
    ROW(SAFEPOINTS_REACHING, "safepoints.reaching_ns", NANOSECONDS, SUM, "Time spent waiting for threads to reach safepoints") \
    ROW(STALLS_COUNT, "stalls.count", NUMBER, SUM, "Times that a thread waited for a concurrent collector") \
    ROW(STALLS_TOTAL, "stalls.total_ns", NANOSECONDS, SUM, "All stalls added up") \
    ROW(STALLS_MAX, "stalls.max_ns", NANOSECONDS, PEAK, "The longest stall") \
    ROW(GC_CPU_SHARE, "rates.gc_cpu_share", SHARE, DERIVED, "GC over the CPU time after INIT") \
    ROW(GC_ELAPSED_SHARE, "rates.gc_elapsed_share", SHARE, DERIVED, "GC over the elapsed time after INIT") \
    ROW(PRODUCTIVITY, "rates.productivity", SHARE, DERIVED, "MUT over TOTAL, in CPU time where that is known") \
    ROW(PROMOTED_SHARE, "rates.promoted_share", SHARE, DERIVED, "Promoted over allocated") \
    ROW(ALLOCATION_RATE, "rates.alloc_bytes_per_mut_second", BYTES_PER_SECOND, DERIVED, "Allocated over MUT, in CPU time where that is known")
// clang-format on

enum gcs_field {
#define GCS_FIELD_ID(id, path, unit, merge, help) GCS_##id,
    GCS_FIELDS(GCS_FIELD_ID)
#undef GCS_FIELD_ID
        GCS_FIELD_COUNT
};

struct gcs_field_info {
    const char *path;
    enum gcs_unit unit;
    enum gcs_merge merge;
    const char *help;
};

extern const struct gcs_field_info gcs_fields[GCS_FIELD_COUNT];

// GCS_FIELD_COUNT if no field has that path.
enum gcs_field gcs_field_find(const char *path);

static inline bool gcs_field_is_real(enum gcs_field field) {
    return gcs_fields[field].unit == GCS_SHARE || gcs_fields[field].unit == GCS_BYTES_PER_SECOND;
}

// How far a figure can be trusted. Recordings store these numbers.
enum gcs_accuracy {
    GCS_ABSENT,
    GCS_EXACT,
    GCS_LOWER_BOUND,
    GCS_UPPER_BOUND,
    GCS_ESTIMATE,
    GCS_COARSE, // right, but rounded by the source
    GCS_ACCURACY_COUNT
};

// "exact", "lower-bound" and so on.
const char *gcs_accuracy_name(enum gcs_accuracy accuracy);

// The accuracy of a figure that rises with both of two others. Absent counts as exact.
enum gcs_accuracy gcs_accuracy_combine(enum gcs_accuracy a, enum gcs_accuracy b);

// The accuracy of a figure that falls as this one rises.
enum gcs_accuracy gcs_accuracy_invert(enum gcs_accuracy accuracy);

// Figures are never negative, and stop at INT64_MAX instead of wrapping.
static inline int64_t gcs_add(int64_t a, int64_t b) {
    uint64_t sum = (uint64_t)a + (uint64_t)b;
    return sum > INT64_MAX ? INT64_MAX : (int64_t)sum;
}

// Leaves out either that is unknown, and so is unknown only if both are.
static inline int64_t gcs_add_known(int64_t sum, int64_t amount) {
    return amount < 0 ? sum : gcs_add(sum < 0 ? 0 : sum, amount);
}

static inline void gcs_accumulate(int64_t *sum, int64_t amount) {
    *sum = gcs_add_known(*sum, amount);
}

static inline int64_t gcs_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t gcs_min(int64_t a, int64_t b) { return a < b ? a : b; }

// a - b, or 0 if b is the larger.
static inline int64_t gcs_excess(int64_t a, int64_t b) { return a > b ? a - b : 0; }

#endif
