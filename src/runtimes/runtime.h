// All that the rest of gcstats knows about a runtime. Each folder's descriptor.c defines one, as
// `const struct runtime FOLDER_runtime`.
#ifndef RUNTIMES_RUNTIME_H
#define RUNTIMES_RUNTIME_H

#include <sys/types.h>

#include "core/clock.h"
#include "core/stream.h"
#include "system/executable.h"
#include "system/problem.h"

// Reads one process from outside, in the launcher. An implementation has this as its first member.
// The launcher itself sends the runtime's name, pid, arguments, the run's first and last moments,
// its peak RSS and its status.
struct observer {
    // Reads what is new, and returns the nanoseconds until it wants to again: see shared_wait. It
    // is also called when `wake` is readable, when gcstats gets SIGCHLD and at least twice a
    // second, and always after `decode` has had what the probe sent so far. May be NULL.
    int64_t (*poll)(struct observer *observer);
    // Takes each GCS_EVENT_RAW from the probe. These are untrusted. May be NULL.
    void (*decode)(struct observer *observer, const struct gcs_event *raw);
    // Reads for the last time, undoes whatever it did, and frees itself. Unless `ended`, the
    // process runs on without us.
    void (*finish)(struct observer *observer, bool ended);
    int wake; // a descriptor, or 0
    // The launcher fills these in.
    pid_t pid;
    bool hears_probe; // probe_call_observer has it polled
};

// The longest wait, up to `most`, that ends on a moment when the launcher may be awake anyway.
static inline int64_t shared_wait(int64_t most) {
    static const int64_t milliseconds[] = {500, 100, 50, 20, 10, 5, 2};
    for (size_t i = 0; i < GCS_COUNT_OF(milliseconds); i++)
        if (milliseconds[i] * GCS_MILLISECOND <= most)
            return milliseconds[i] * GCS_MILLISECOND;
    return GCS_MILLISECOND;
}

struct target {
    pid_t pid;                           // 0 for `prepare`: the process is still to come
    const struct executable *executable; // valid during the call; NULL for `accompany`
    struct gcs_stream *stream;           // NULL for `recognise`
    int attachment;                      // from the probe, or -1; the observer's to close
    bool wants_spans;
    bool is_patient; // nothing shows single collections
};

enum { PLAN_WORDS_MAX = 8 };

// How to start a program so that it can be observed. The strings must outlast the start.
struct launch_plan {
    char *const *argv;                     // as the user gave it, unless `prepare` replaces it
    const char *variables[PLAN_WORDS_MAX]; // NAME=VALUE, up to the first NULL
};

// One thing that `gcstats tune` may vary.
struct setting {
    const char *name; // "minor heap size"
    // The variable that carries it. If NULL, a value is words to insert after the program's name,
    // between the runtime's `arguments_open` and `arguments_close`.
    const char *variable;
    // If the variable holds a list: what joins a value to the end of it. Otherwise NULL.
    const char *separator;
    // What to try, from least memory to most where there is such an order. NULL ends the list.
    const char *const *values;
};

// What a finding suggests in this runtime, each a lower-case clause such as "try a larger minor
// heap: OCAMLRUNPARAM=s=4M". NULL where there is nothing to suggest.
struct advice {
    const char *high_gc_share;
    const char *growing_heap;
    const char *repeated_full_collections;
    const char *high_promotion;
    const char *forced_collections;
    const char *long_pauses;
};

struct runtime {
    const char *name;   // as in reports
    const char *title;  // "Racket CS"
    const char *tested; // the versions that it has been run on
    // How accurate each field is after a normal run under gcstats; absent where left out. It is
    // read for the fields of SUPPORT_FIELDS.
    uint8_t support[GCS_FIELD_COUNT];

    // Whether a process or a program file is this runtime. For anything but `attach`, the answer
    // is remembered by executable, and is asked only of static ones unless there is a `follow`.
    bool (*recognise)(const struct target *target);

    // Each of the next three may be NULL. Each returns NULL if nothing is to be read from outside,
    // having sent the reason as GCS_DETAIL_UNOBSERVED if that leaves the process without figures.

    // Its probe has connected.
    struct observer *(*accompany)(const struct target *target);
    // It is the command itself, and statically linked, so that no probe can enter it.
    struct observer *(*prepare)(const struct target *target, struct launch_plan *plan);
    // It has been found among the descendants, without a probe.
    struct observer *(*follow)(const struct target *target);
    bool follows_static_only; // because its probe enters the others

    // For `gcstats attach`. NULL with a problem if it cannot be done. Here it is the observer that
    // sends the run's first moment: GCS_PHASE_MUT now (with proc_cpu) if its figures start now, or
    // GCS_PHASE_INIT at the start of the process if it has the whole history.
    struct observer *(*attach)(const struct target *target, struct problem *problem);
    const char *why_no_attach; // a lower-case clause, where there is no `attach`

    const struct setting *settings; // a row without a name ends them; NULL if there are none
    const char *arguments_open, *arguments_close;
    struct advice advice;
};

// The columns of the support table. PAUSES_MAX stands for the lengths of single pauses.
#define SUPPORT_FIELDS(ROW)                                                                        \
    ROW(GCS_BYTES_ALLOCATED, "allocated")                                                          \
    ROW(GCS_BYTES_COLLECTED, "collected")                                                          \
    ROW(GCS_BYTES_COPIED, "copied")                                                                \
    ROW(GCS_BYTES_PROMOTED, "promoted")                                                            \
    ROW(GCS_BYTES_MAX_HEAP, "max heap")                                                            \
    ROW(GCS_BYTES_MAX_LIVE, "max live")                                                            \
    ROW(GCS_BYTES_MAX_SLOP, "max slop")                                                            \
    ROW(GCS_BYTES_PEAK_MEMORY, "peak memory")                                                      \
    ROW(GCS_COLLECTIONS_COUNT, "collections")                                                      \
    ROW(GCS_COLLECTIONS_FORCED, "forced")                                                          \
    ROW(GCS_PAUSES_MAX, "pauses")                                                                  \
    ROW(GCS_GC_CPU, "GC cpu")                                                                      \
    ROW(GCS_GC_ELAPSED, "GC elapsed")                                                              \
    ROW(GCS_CONCURRENT_CPU, "concurrent cpu")                                                      \
    ROW(GCS_INIT_ELAPSED, "INIT")                                                                  \
    ROW(GCS_EXIT_ELAPSED, "EXIT")

#endif
