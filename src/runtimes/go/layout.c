#include "runtimes/go/layout.h"

#include "core/clock.h"
#include "core/event.h"

// Positions in words. gcController is counted from gcPercentHeapGoal, because the fields between
// that and its first three have changed from one release to the next.
enum { PERCENT, MEMORY_LIMIT, HEAP_MINIMUM, SETTINGS_DISTANCE_MIN = 5, SETTINGS_DISTANCE_MAX = 16 };
enum {
    HEAP_LIVE = 4,
    GLOBALS_SCAN = 9,
    HEAP_MARKED = 10,
    HEAP_IN_USE = 25,
    HEAP_RELEASED,
    HEAP_FREE,
    TOTAL_ALLOC,
    TOTAL_FREE,
    MAPPED_READY,
    IS_TEST,
    PACER_WORDS
};

// memstats, from last_gc_unix.
enum {
    LAST_END,
    PAUSE_TOTAL,
    PAUSE_SUMS,
    PAUSE_ENDS = PAUSE_SUMS + GO_CYCLES_KEPT,
    COUNTS = PAUSE_ENDS + GO_CYCLES_KEPT,
    HISTORY_WORDS
};

// work, from the word before tSweepTerm. Before Go 1.22 one more field follows PAUSE_SO_FAR.
enum {
    PROCESSORS,
    SWEEP_TERMINATION,
    MARK,
    MARK_TERMINATION,
    END,
    PAUSE_SO_FAR,
    HEAP_AT_START,
    HEAP_AT_END,
    HEAP_SURVIVING,
    ASSIST_TIME,
    DEDICATED_TIME,
    IDLE_TIME,
    PAUSE_TIME,
    GC_TIME,
    PHASES_WORDS = GC_TIME + 2,
    RELEASE_WITHOUT_PAUSE_START = 22,
};

enum { GO_PAGE = 8192, PROCESSORS_MAX = 1 << 16 };
#define DEFAULT_HEAP_MINIMUM (UINT64_C(4) << 20)
#define HEAP_MAX (UINT64_C(1) << 48)
#define YEAR_2001 (INT64_C(1000000000) * GCS_SECOND)

static int64_t figure_of(uint64_t word) { return word <= INT64_MAX ? (int64_t)word : GCS_UNKNOWN; }

static bool is_pages(uint64_t bytes) { return bytes % GO_PAGE == 0 && bytes < HEAP_MAX; }

static bool are_settings(const uint64_t *words) {
    int32_t percent = (int32_t)go_field(&words[PERCENT], 0, 4);
    return percent >= -1 && go_field(&words[PERCENT], 4, 4) == 0 &&
           words[MEMORY_LIMIT] <= INT64_MAX &&
           words[HEAP_MINIMUM] == DEFAULT_HEAP_MINIMUM * (uint64_t)percent / 100;
}

// The program runs on while it is read, so figures that move together are given some room.
static bool is_pacer(const uint64_t *words, const void *unused) {
    (void)unused;
    const uint64_t *pacer = words + SETTINGS_DISTANCE_MAX;
    if (pacer[HEAP_IN_USE] == 0 || !is_pages(pacer[HEAP_IN_USE]) ||
        !is_pages(pacer[HEAP_RELEASED]) || !is_pages(pacer[HEAP_FREE]) || pacer[IS_TEST] != 0 ||
        pacer[MAPPED_READY] <= pacer[HEAP_IN_USE] || pacer[MAPPED_READY] >= HEAP_MAX ||
        pacer[TOTAL_FREE] > pacer[TOTAL_ALLOC] || pacer[HEAP_LIVE] == 0 ||
        pacer[HEAP_LIVE] / 2 > pacer[HEAP_IN_USE] || pacer[HEAP_MARKED] / 2 > pacer[HEAP_LIVE] ||
        pacer[GLOBALS_SCAN] == 0 || pacer[GLOBALS_SCAN] >= HEAP_MAX)
        return false;
    for (size_t distance = SETTINGS_DISTANCE_MIN; distance <= SETTINGS_DISTANCE_MAX; distance++)
        if (are_settings(pacer - distance))
            return true;
    return false;
}

static uint64_t cycles_in(const uint64_t *history) { return go_field(&history[COUNTS], 0, 4); }

static bool latest_cycle_is_whole(const uint64_t *history) {
    return history[LAST_END] == history[PAUSE_ENDS + (cycles_in(history) - 1) % GO_CYCLES_KEPT];
}

static bool is_history(const uint64_t *words, const void *unused) {
    (void)unused;
    if (figure_of(words[LAST_END]) < YEAR_2001 || cycles_in(words) == 0 ||
        !latest_cycle_is_whole(words))
        return false;
    uint64_t paused = 0;
    for (size_t i = 0; i < GO_CYCLES_KEPT; i++) {
        if ((words[PAUSE_ENDS + i] != 0) != (i < cycles_in(words)))
            return false;
        paused += words[PAUSE_SUMS + i];
    }
    return cycles_in(words) <= GO_CYCLES_KEPT ? paused == words[PAUSE_TOTAL]
                                              : paused <= words[PAUSE_TOTAL];
}

// For the fields after PAUSE_SO_FAR.
static const uint64_t *later_fields(const uint64_t *phases, const struct go_layout *layout) {
    return phases + (layout->release < RELEASE_WITHOUT_PAUSE_START);
}

static bool is_phases(const uint64_t *words, const void *context) {
    const struct go_layout *layout = context;
    // The word holds two counts of processors, or the second of them and padding.
    uint64_t processors = go_field(&words[PROCESSORS], 0, 4);
    if (processors == 0 || processors > PROCESSORS_MAX ||
        go_field(&words[PROCESSORS], 4, 4) > PROCESSORS_MAX)
        return false;
    for (size_t i = SWEEP_TERMINATION; i <= END; i++)
        if (figure_of(words[i]) < layout->process_start - GCS_SECOND ||
            figure_of(words[i]) > gcs_now())
            return false;
    const uint64_t *later = later_fields(words, layout);
    return later[HEAP_SURVIVING] > 0 && later[HEAP_SURVIVING] < HEAP_MAX &&
           later[HEAP_AT_END] > 0 && later[HEAP_AT_END] < HEAP_MAX;
}

static enum go_outcome not_found(const struct go_remote *remote) {
    return go_remote_is_alive(remote) ? GO_NOT_FOUND : GO_GONE;
}

static enum go_outcome read_pacer(struct go_layout *layout, const struct go_remote *remote,
                                  struct go_reading *reading) {
    if (!layout->pacer) {
        uint64_t found =
            go_remote_find(remote, SETTINGS_DISTANCE_MAX + PACER_WORDS, is_pacer, NULL);
        if (!found)
            return not_found(remote);
        layout->pacer = found + SETTINGS_DISTANCE_MAX * GO_WORD;
    }
    uint64_t words[PACER_WORDS];
    if (!go_remote_read(remote, layout->pacer, words, PACER_WORDS))
        return GO_GONE;
    reading->allocated = figure_of(words[TOTAL_ALLOC]);
    reading->freed = figure_of(words[TOTAL_FREE]);
    reading->heap = figure_of(words[HEAP_LIVE]);
    reading->mapped = figure_of(words[MAPPED_READY]);
    reading->marked = figure_of(words[HEAP_MARKED]);
    return GO_READ;
}

static void take_phases(struct go_reading *reading, const uint64_t *words,
                        const struct go_layout *layout) {
    const uint64_t *later = later_fields(words, layout);
    reading->stopped_first = figure_of(words[SWEEP_TERMINATION]);
    reading->resumed_first = figure_of(words[MARK]);
    reading->stopped_second = figure_of(words[MARK_TERMINATION]);
    reading->resumed_second = figure_of(words[END]);
    reading->heap_before = figure_of(later[HEAP_AT_END]);
    reading->marked = figure_of(later[HEAP_SURVIVING]);
    uint64_t marking = later[ASSIST_TIME] + later[DEDICATED_TIME] + later[IDLE_TIME];
    if (layout->release >= GO_RELEASE_WITH_CPU && marking + later[PAUSE_TIME] == later[GC_TIME])
        reading->concurrent_cpu = figure_of(marking);
}

// The runtime writes LAST_END before the rest of a cycle's figures, and the count after them.
static enum go_outcome read_cycles(struct go_layout *layout, const struct go_remote *remote,
                                   struct go_reading *reading) {
    if (!layout->phases)
        layout->phases = go_remote_find(remote, PHASES_WORDS, is_phases, layout);
    uint64_t history[HISTORY_WORDS];
    uint64_t phases[PHASES_WORDS];
    uint64_t last_end = 0;
    if (!go_remote_read(remote, layout->history, history, HISTORY_WORDS) ||
        (layout->phases && !go_remote_read(remote, layout->phases, phases, PHASES_WORDS)) ||
        !go_remote_read(remote, layout->history, &last_end, 1))
        return GO_GONE;
    reading->cycles = (int64_t)cycles_in(history);
    reading->forced = (int64_t)go_field(&history[COUNTS], 4, 4);
    reading->paused = figure_of(history[PAUSE_TOTAL]);
    for (size_t i = 0; i < GO_CYCLES_KEPT; i++) {
        reading->pause_sums[i] = figure_of(history[PAUSE_SUMS + i]);
        reading->unix_ends[i] = figure_of(history[PAUSE_ENDS + i]);
    }
    if (layout->phases)
        take_phases(reading, phases, layout);
    return last_end == history[LAST_END] && latest_cycle_is_whole(history) ? GO_READ : GO_CHANGING;
}

enum go_outcome go_layout_read(struct go_layout *layout, const struct go_remote *remote,
                               struct go_reading *reading) {
    memset(reading, 0xff, sizeof *reading);
    reading->cycles = reading->forced = reading->paused = 0;
    bool has_pacer = layout->release >= GO_RELEASE_WITH_PACER;
    if (has_pacer) {
        enum go_outcome outcome = read_pacer(layout, remote, reading);
        if (outcome != GO_READ || reading->marked == 0) {
            reading->concurrent_cpu = layout->release >= GO_RELEASE_WITH_CPU ? 0 : GCS_UNKNOWN;
            return outcome;
        }
    }
    if (!layout->history)
        layout->history = go_remote_find(remote, HISTORY_WORDS, is_history, NULL);
    if (layout->history)
        return read_cycles(layout, remote, reading);
    // Without a pacer to say that a cycle has ended, no history means no cycle.
    return has_pacer || !go_remote_is_alive(remote) ? not_found(remote) : GO_READ;
}
