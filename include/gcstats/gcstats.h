// libgcstats: statistics for the authors of garbage collectors. C11 or C++11, and libc only.
//
//     struct gcstats *stats = gcstats_open("mylang", NULL);
//     int minor = gcstats_kind(stats, "minor", 0);
//     struct gcstats_recorder *recorder = gcstats_recorder_open(stats);  // one for each thread
//     gcstats_allocated(recorder, size);
//     gcstats_begin(recorder, minor, "nursery full", 0, bytes_in_use);
//     gcstats_end(recorder, bytes_in_use);
//     gcstats_print(stats, stderr, NULL);
//     gcstats_close(stats);
//
// Run under the gcstats command, the program reports to it as well, with no further code.
//
// Threads: any thread may make a call that takes a `struct gcstats`. A recorder is for one thread
// at a time, and recording with it takes no lock and allocates nothing. Errors: nothing here exits,
// aborts or changes the locale. NULL for a handle, as when one could not be opened, records
// nothing. Misuse while recording is also counted, and shown in the report. Units: bytes and
// nanoseconds. Pass GCSTATS_UNKNOWN for what you did not measure.
//
// With GCSTATS_DISABLE defined, all that is left is gcstats_collections(), and no library is
// needed.
#ifndef GCSTATS_GCSTATS_H
#define GCSTATS_GCSTATS_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C++" {
#include <atomic>
}
#define GCSTATS_STD std::
extern "C" {
#else
#include <stdatomic.h>
#define GCSTATS_STD
#endif

#if defined(GCSTATS_DISABLE)
#define GCSTATS_API static inline
#elif defined(__GNUC__) && defined(GCSTATS_EXPORT)
#define GCSTATS_API __attribute__((visibility("default")))
#else
#define GCSTATS_API
#endif

#define GCSTATS_UNKNOWN INT64_C(-1)

enum gcstats_status {
    GCSTATS_OK = 0,
    GCSTATS_MISUSE = -1, // a bad argument, or a call out of order
    GCSTATS_TOO_MANY = -2,
    GCSTATS_NO_MEMORY = -3,
    GCSTATS_WRITE_FAILED = -4
};

enum {
    GCSTATS_NAME_MAX = 63, // bytes; a longer cause is cut, and any other name refused
    GCSTATS_KINDS_MAX = 31,
    GCSTATS_COUNTERS_MAX = 60,
    GCSTATS_RECORDERS_MAX = 65535 // open at once
};

// ---- Setting up

struct gcstats;

enum gcstats_clock { GCSTATS_ELAPSED, GCSTATS_THREAD_CPU, GCSTATS_PROCESS_CPU };

// All zeros gives the defaults.
struct gcstats_options {
    const char *version;   // of the runtime
    const char *collector; // its name, if the runtime has several
    // Replaces the system's clocks, for tests; the gcstats command then gets no figures. A clock
    // never goes back. A CPU clock may give GCSTATS_UNKNOWN.
    int64_t (*clock)(void *context, enum gcstats_clock which);
    void *clock_context;
    // Gets a line in the gc-hook layout as each collection ends, at the cost of stdio's lock.
    FILE *collection_log;
};

// Begins a run, in its INIT phase. `options` may be NULL, and its strings are copied. NULL without
// memory, or for a bad name. In a forked child the handles stay good, and the run begins afresh.
GCSTATS_API struct gcstats *gcstats_open(const char *runtime,
                                         const struct gcstats_options *options);

// Ends the run, and closes the recorders that are left. A program may exit without it.
GCSTATS_API void gcstats_close(struct gcstats *stats);

enum gcstats_kind_flag {
    GCSTATS_MAJOR = 1 << 0,      // traces the whole heap, so what it leaves is the live size
    GCSTATS_COMPACTING = 1 << 1, // counts as a compaction
    GCSTATS_PARALLEL = 1 << 2    // stops every thread, so is charged the CPU time of them all
};

// Each declares a name and returns its id, which is the same if it is declared again, or a negative
// gcstats_status. The layouts know the kinds "minor", "copying" and "mark-compact", and the
// counters "cards_marked", "bytes_scanned" and "bytes_hash_consed".
GCSTATS_API int gcstats_kind(struct gcstats *stats, const char *name, unsigned flags);
GCSTATS_API int gcstats_counter(struct gcstats *stats, const char *name);

enum gcstats_phase { GCSTATS_MUT = 1, GCSTATS_EXIT = 2 };

// Ends INIT, or begins EXIT: each at most once, in that order. GC is the time in pauses.
GCSTATS_API int gcstats_enter(struct gcstats *stats, enum gcstats_phase phase);

// ---- Recording

// Only the library makes one. Its members are here so that recording an allocation is inline.
struct gcstats_recorder {
    GCSTATS_STD atomic_ullong bytes, chunks;
};

// Recorders show as threads, numbered from 0. NULL without memory, or if too many are open.
GCSTATS_API struct gcstats_recorder *gcstats_recorder_open(struct gcstats *stats);

// Its number, or GCSTATS_MISUSE.
GCSTATS_API int gcstats_recorder_thread(const struct gcstats_recorder *recorder);

// Merges its figures into the run for good. They still show as its thread's.
GCSTATS_API void gcstats_recorder_close(struct gcstats_recorder *recorder);

// Not for callers. With one writer this is a plain add, and yet other threads may read the total.
static inline void gcstats_add_(GCSTATS_STD atomic_ullong *total, uint64_t amount) {
    atomic_store_explicit(total,
                          atomic_load_explicit(total, GCSTATS_STD memory_order_relaxed) + amount,
                          GCSTATS_STD memory_order_relaxed);
}

// Records a buffer's worth of objects at once. `chunks` is how many, and may be unknown.
static inline void gcstats_allocated_buffer(struct gcstats_recorder *recorder, uint64_t bytes,
                                            int64_t chunks) {
#ifdef GCSTATS_DISABLE
    (void)recorder, (void)bytes, (void)chunks;
#else
    if (recorder) {
        gcstats_add_(&recorder->bytes, bytes);
        gcstats_add_(&recorder->chunks, chunks > 0 ? (uint64_t)chunks : 0);
    }
#endif
}

// Records one object.
static inline void gcstats_allocated(struct gcstats_recorder *recorder, uint64_t bytes) {
    gcstats_allocated_buffer(recorder, bytes, 1);
}

enum gcstats_collection_flag { GCSTATS_FORCED = 1 << 0 }; // the program asked for it

// A collection begins, and the program pauses. `cause` may be NULL, and must last until the end.
// One of an undeclared kind counts as "(other)". One that was begun and never ended is dropped.
GCSTATS_API int gcstats_begin(struct gcstats_recorder *recorder, int kind, const char *cause,
                              unsigned flags, int64_t bytes_in_use);

// Adds to the bytes that the collection copied, and to those of them that it promoted.
GCSTATS_API int gcstats_moved(struct gcstats_recorder *recorder, int64_t copied, int64_t promoted);

// For a collection of several pauses: the program resumes before it is over, and pauses for it
// again. In between, the recorder can begin and end collections of one pause.
GCSTATS_API int gcstats_resume(struct gcstats_recorder *recorder);
GCSTATS_API int gcstats_pause(struct gcstats_recorder *recorder);

// The collection is over, and so is its pause if it is in one.
GCSTATS_API int gcstats_end(struct gcstats_recorder *recorder, int64_t bytes_in_use);

// Collector work by this thread beside the running program. `name` must last until the end.
GCSTATS_API int gcstats_concurrent_begin(struct gcstats_recorder *recorder, const char *name);
GCSTATS_API int gcstats_concurrent_end(struct gcstats_recorder *recorder);

enum gcstats_peak {
    GCSTATS_LIVE,
    GCSTATS_HEAP,
    GCSTATS_STACK,
    GCSTATS_SLOP,  // held, but not in use
    GCSTATS_MEMORY // held from the system
};

// The report shows the largest. Collections give the first two by themselves.
GCSTATS_API int gcstats_peak(struct gcstats_recorder *recorder, enum gcstats_peak peak,
                             int64_t bytes);

GCSTATS_API int gcstats_count(struct gcstats_recorder *recorder, int counter, int64_t amount);

// ---- Reading, at any time. No thread that records is made to wait.

// How many collections have ended.
GCSTATS_API int64_t gcstats_collections(struct gcstats *stats);

// `layout` is "racket", "mlton", "idris", "olly", "olly-json", or NULL for gcstats's own.
GCSTATS_API int gcstats_print(struct gcstats *stats, FILE *out, const char *layout);

// The figures at one moment. It never changes, and may outlive `stats`. NULL without memory.
struct gcstats_snapshot;
GCSTATS_API struct gcstats_snapshot *gcstats_snapshot_take(struct gcstats *stats);
GCSTATS_API void gcstats_snapshot_free(struct gcstats_snapshot *snapshot);

// For `thread` below, which is otherwise a recorder's number. The first 1,024 are kept apart.
enum { GCSTATS_ALL_THREADS = -100 };

// `path` is that of the JSON report, such as "bytes.allocated", "time.gc.cpu_ns", "counters.NAME",
// "collections.causes.NAME" or "collections.kinds.NAME.count". Shares and rates need the second
// form. Each gives GCSTATS_UNKNOWN for a figure that was not measured.
GCSTATS_API int64_t gcstats_figure(const struct gcstats_snapshot *snapshot, int thread,
                                   const char *path);
GCSTATS_API double gcstats_real_figure(const struct gcstats_snapshot *snapshot, int thread,
                                       const char *path);

// The pause at `percent`, from 0 to 100, by nearest rank and within 0.1%.
GCSTATS_API int64_t gcstats_percentile(const struct gcstats_snapshot *snapshot, int thread,
                                       double percent);

#ifdef GCSTATS_DISABLE
#include "gcstats_disabled.h"
#endif

#ifdef __cplusplus
}
#endif

#endif
