// The search for a runtime's best settings. It decides what to run next; the caller runs it.
#ifndef ANALYSIS_TUNING_H
#define ANALYSIS_TUNING_H

#include "analysis/metric.h"
#include "analysis/statistics.h"
#include "runtimes/runtime.h"

enum { SETTINGS_MAX = 8, CANDIDATES_MAX = 128, SCREENING_RUNS = 3 };

enum goal { GOAL_TIME, GOAL_PAUSE, GOAL_MEMORY, GOAL_COUNT };

// "time", "pause" and "memory", and the field that each makes small.
extern const char *const goal_names[GOAL_COUNT];
extern const enum gcs_field goal_fields[GOAL_COUNT];

enum fate { FATE_KEPT, FATE_FAILED, FATE_TOO_SLOW, FATE_TOO_LARGE };

struct candidate {
    const char *values[SETTINGS_MAX]; // NULL leaves a setting as the user has it
    enum fate fate;
    size_t runs;
    double figures[GOAL_COUNT][SCREENING_RUNS];
};

// The median of its screening runs.
double candidate_figure(const struct candidate *candidate, enum goal goal);

enum conclusion {
    TUNING_UNFINISHED, // interrupted, or the user's own command failed
    TUNING_NO_COLLECTOR,
    TUNING_NO_SETTINGS,
    TUNING_NOTHING_TO_GAIN,
    TUNING_OUT_OF_TIME,
    TUNING_NO_WINNER,
    TUNING_WINNER,
};

struct tuning {
    // The caller fills in these, and leaves the rest zero.
    enum goal goal;
    int64_t memory_cap; // 0 to have one chosen
    int64_t time_limit;
    // Runs a candidate, and returns a new reference to its report. Otherwise it sets `*fate`, or
    // leaves that FATE_KEPT to stop the search. A `memory_limit` of 0 is none.
    json_t *(*run)(struct tuning *tuning, const struct candidate *candidate, int64_t time_limit,
                   int64_t memory_limit, enum fate *fate);
    int64_t (*now)(void);

    int64_t start;
    bool stopped;
    json_t *first_report;
    const struct runtime *runtime;
    const struct setting *settings[SETTINGS_MAX];
    size_t setting_count;
    struct candidate candidates[CANDIDATES_MAX]; // the first is the user's own settings
    size_t candidate_count;
    struct candidate *best;
    struct sample confirmation[2][GOAL_COUNT]; // fresh runs of the first, and of the best
    enum conclusion conclusion;
};

// `find_runtime` gives the descriptor for a name. Afterwards, release `first_report`.
void tuning_search(struct tuning *tuning, const struct runtime *(*find_runtime)(const char *name));

struct change tuning_change(const struct tuning *tuning, enum goal goal);

// Whether no other candidate is as good at the goal with less memory (or, for memory, less time).
bool is_on_frontier(const struct tuning *tuning, const struct candidate *candidate);

#endif
