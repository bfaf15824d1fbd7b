// A run of libgcstats whose clocks move only when the test says so.
#ifndef TESTS_SUPPORT_SCRIPTED_H
#define TESTS_SUPPORT_SCRIPTED_H

#include <stdlib.h>

#include "core/clock.h"
#include "gcstats/gcstats.h"
#include "support/unit.h"

struct script {
    int64_t clocks[GCSTATS_PROCESS_CPU + 1];
    struct gcstats *stats;
    struct gcstats_recorder *recorder;
    int minor, major;
};

static inline int64_t read_script(void *script, enum gcstats_clock which) {
    return ((struct script *)script)->clocks[which];
}

static inline void script_open(struct script *script) {
    *script = (struct script){.clocks = {7 * GCS_SECOND, 3, 5}};
    struct gcstats_options options = {.clock = read_script, .clock_context = script};
    script->stats = gcstats_open("scripted", &options);
    script->minor = gcstats_kind(script->stats, "minor", 0);
    script->major = gcstats_kind(script->stats, "copying", GCSTATS_MAJOR);
    script->recorder = gcstats_recorder_open(script->stats);
    assert_non_null(script->recorder);
}

static inline void spend(struct script *script, int64_t elapsed, int64_t cpu) {
    script->clocks[GCSTATS_ELAPSED] += elapsed;
    script->clocks[GCSTATS_THREAD_CPU] += cpu;
    script->clocks[GCSTATS_PROCESS_CPU] += cpu;
}

static inline void collect_for(struct script *script, int kind, int64_t elapsed, int64_t cpu) {
    assert_int_equal(gcstats_begin(script->recorder, kind, NULL, 0, GCSTATS_UNKNOWN), GCSTATS_OK);
    spend(script, elapsed, cpu);
    assert_int_equal(gcstats_end(script->recorder, GCSTATS_UNKNOWN), GCSTATS_OK);
}

static inline int64_t thread_figure(const struct script *script, int thread, const char *path) {
    struct gcstats_snapshot *snapshot = gcstats_snapshot_take(script->stats);
    int64_t value = gcstats_figure(snapshot, thread, path);
    gcstats_snapshot_free(snapshot);
    return value;
}

#define assert_figure(script, path, value)                                                         \
    assert_int_equal(thread_figure(script, GCSTATS_ALL_THREADS, path), value)

// The caller frees it.
static inline char *printed(const struct script *script, const char *layout) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    assert_int_equal(gcstats_print(script->stats, out, layout), GCSTATS_OK);
    fclose(out);
    return text;
}

#endif
