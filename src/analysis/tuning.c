#include "analysis/tuning.h"

#include <math.h>

#include "core/clock.h"

const char *const goal_names[GOAL_COUNT] = {"time", "pause", "memory"};
const enum gcs_field goal_fields[GOAL_COUNT] = {GCS_TOTAL_ELAPSED, GCS_PAUSES_MAX,
                                                GCS_BYTES_MAX_RSS};

// A gain below this is not worth a setting.
#define WORTHWHILE 0.03
// For goals other than time, how many times slower than the default a winner may be.
#define SLOWDOWN_MAX 1.5
#define HEADROOM_MIN (INT64_C(256) << 20)

enum { FINALISTS = 2, PAIRS_MIN = 3, PAIRS_ENOUGH = 5, PAIRS_MAX = 15 };

double candidate_figure(const struct candidate *candidate, enum goal goal) {
    const double *runs = candidate->figures[goal];
    if (candidate->runs < SCREENING_RUNS)
        return candidate->runs == 2 ? (runs[0] + runs[1]) / 2 : runs[0];
    return fmax(fmin(runs[0], runs[1]), fmin(fmax(runs[0], runs[1]), runs[2]));
}

static double read_field(const json_t *report, enum gcs_field field) {
    struct metric metric = metric_of_field(field);
    return metric_read_whole(&metric, report).value;
}

static struct candidate *baseline(struct tuning *tuning) { return &tuning->candidates[0]; }

static int64_t time_left(const struct tuning *tuning) {
    return tuning->start + tuning->time_limit - tuning->now();
}

static bool fits(const struct tuning *tuning, const struct candidate *candidate) {
    return candidate_figure(candidate, GOAL_MEMORY) <= (double)tuning->memory_cap;
}

// Lower is better.
static double score(struct tuning *tuning, const struct candidate *candidate) {
    bool too_slow = tuning->goal != GOAL_TIME &&
                    candidate_figure(candidate, GOAL_TIME) >
                        SLOWDOWN_MAX * candidate_figure(baseline(tuning), GOAL_TIME);
    if (candidate->fate != FATE_KEPT || candidate->runs == 0 || !fits(tuning, candidate) ||
        too_slow)
        return INFINITY;
    return candidate_figure(candidate, tuning->goal);
}

static bool ran_to_its_end(const json_t *report) {
    const json_t *process = busiest_process(report);
    return process && !json_is_false(json_object_get(process, "complete"));
}

// False if the candidate has been dropped, or the search stopped.
static bool measure(struct tuning *tuning, struct candidate *candidate, double time_limit,
                    double figures[GOAL_COUNT]) {
    bool is_baseline = candidate == baseline(tuning);
    if (tuning->stopped || candidate->fate != FATE_KEPT)
        return false;
    json_t *report = tuning->run(tuning, candidate, (int64_t)time_limit,
                                 is_baseline ? 0 : tuning->memory_cap, &candidate->fate);
    if (!report) {
        tuning->stopped = is_baseline || candidate->fate == FATE_KEPT;
        return false;
    }
    for (enum goal goal = 0; goal < GOAL_COUNT; goal++)
        figures[goal] = read_field(report, goal_fields[goal]);
    // A script may succeed though the runtime behind it died, which would pass for a fast run.
    if (!is_baseline && ran_to_its_end(tuning->first_report) && !ran_to_its_end(report))
        candidate->fate = FATE_FAILED;
    if (tuning->first_report)
        json_decref(report);
    else
        tuning->first_report = report;
    if (!is_baseline && figures[GOAL_MEMORY] > (double)tuning->memory_cap)
        candidate->fate = FATE_TOO_LARGE;
    return candidate->fate == FATE_KEPT;
}

// Long enough that only a hang reaches it.
static double patient_limit(struct tuning *tuning) {
    return 10 * candidate_figure(baseline(tuning), GOAL_TIME) + 5 * GCS_SECOND;
}

// When time is the goal, what is clearly slower than the best so far need not finish.
static double screening_limit(struct tuning *tuning, const struct candidate *candidate) {
    if (candidate == baseline(tuning) || candidate == tuning->best)
        return patient_limit(tuning);
    bool races = tuning->goal == GOAL_TIME && fits(tuning, tuning->best);
    return (races ? 1.5 : 2.5) *
               candidate_figure(races ? tuning->best : baseline(tuning), GOAL_TIME) +
           0.25 * GCS_SECOND;
}

static void record(struct candidate *candidate, const double figures[GOAL_COUNT]) {
    for (enum goal goal = 0; goal < GOAL_COUNT; goal++)
        candidate->figures[goal][candidate->runs] = figures[goal];
    candidate->runs++;
}

// Whether another run leaves enough time to confirm a winner.
static bool has_time_to_screen(struct tuning *tuning) {
    double run = candidate_figure(tuning->best, GOAL_TIME);
    double pair = candidate_figure(baseline(tuning), GOAL_TIME) + run;
    double reserve =
        fmin(PAIRS_ENOUGH * pair, fmax(PAIRS_MIN * pair, (double)tuning->time_limit / 3));
    return !tuning->stopped && (double)time_left(tuning) > 1.1 * reserve + run;
}

static void screen(struct tuning *tuning, struct candidate *candidate) {
    double figures[GOAL_COUNT];
    if (candidate->runs < SCREENING_RUNS && has_time_to_screen(tuning) &&
        measure(tuning, candidate, screening_limit(tuning, candidate), figures))
        record(candidate, figures);
}

// Of those from `first` on that are not among the `taken`; NULL if none may beat the best so far.
static struct candidate *most_promising(struct tuning *tuning, size_t first,
                                        struct candidate *const *taken, size_t taken_count) {
    struct candidate *found = NULL;
    for (size_t i = first; i < tuning->candidate_count; i++) {
        struct candidate *candidate = &tuning->candidates[i];
        bool wanted = score(tuning, candidate) < score(tuning, found ? found : tuning->best);
        for (size_t j = 0; j < taken_count; j++)
            wanted &= taken[j] != candidate;
        found = wanted ? candidate : found;
    }
    return found;
}

// Between two that do about as well, the one with less memory wins.
static bool beats(struct tuning *tuning, const struct candidate *a, const struct candidate *b) {
    double ratio = score(tuning, a) / score(tuning, b);
    return ratio < 1 - WORTHWHILE ||
           (ratio < 1 + WORTHWHILE && b != baseline(tuning) &&
            candidate_figure(a, GOAL_MEMORY) < 0.9 * candidate_figure(b, GOAL_MEMORY));
}

// Tries each value once on top of the best so far, and gives the best few two more runs.
static void vary(struct tuning *tuning, size_t setting) {
    const char *const *values = tuning->settings[setting]->values;
    size_t count = 0;
    while (values[count])
        count++;
    size_t first = tuning->candidate_count;
    // From the middle, in case time runs out.
    for (size_t i = 0;
         i < count && tuning->candidate_count < CANDIDATES_MAX && has_time_to_screen(tuning); i++) {
        struct candidate *candidate = &tuning->candidates[tuning->candidate_count++];
        memcpy(candidate->values, tuning->best->values, sizeof candidate->values);
        candidate->values[setting] = values[(count / 2 + i) % count];
        screen(tuning, candidate);
    }
    struct candidate *finalists[FINALISTS];
    size_t finalist_count = 0;
    while (finalist_count < FINALISTS &&
           (finalists[finalist_count] = most_promising(tuning, first, finalists, finalist_count)))
        finalist_count++;
    for (int round = 1; round < SCREENING_RUNS && finalist_count > 0; round++) {
        screen(tuning, tuning->best);
        for (size_t i = 0; i < finalist_count; i++)
            screen(tuning, finalists[i]);
    }
    for (size_t i = 0; i < finalist_count; i++)
        if (beats(tuning, finalists[i], tuning->best))
            tuning->best = finalists[i];
}

struct change tuning_change(const struct tuning *tuning, enum goal goal) {
    return compare_samples(&tuning->confirmation[0][goal], &tuning->confirmation[1][goal]);
}

static bool run_pair(struct tuning *tuning, size_t pair) {
    for (size_t turn = 0; turn < 2; turn++) {
        size_t side = (pair + turn) % 2;
        double figures[GOAL_COUNT];
        if (!measure(tuning, side ? tuning->best : baseline(tuning), patient_limit(tuning),
                     figures))
            return false;
        for (enum goal goal = 0; goal < GOAL_COUNT; goal++)
            sample_add(&tuning->confirmation[side][goal], figures[goal]);
    }
    return true;
}

// The runs that picked the winner flatter it, so only fresh ones may confirm it.
static enum conclusion confirm(struct tuning *tuning) {
    double pair_time =
        candidate_figure(baseline(tuning), GOAL_TIME) + candidate_figure(tuning->best, GOAL_TIME);
    for (size_t pair = 0; pair < PAIRS_MAX; pair++) {
        struct change change = tuning_change(tuning, tuning->goal);
        // Stopping at the first good moment would make too many winners, so that needs a clear
        // lead.
        bool is_clear = change.high < 1 - 3 * WORTHWHILE || change.low > 1 - WORTHWHILE;
        if ((pair >= PAIRS_ENOUGH && is_clear) ||
            (pair >= PAIRS_MIN && (double)time_left(tuning) < pair_time))
            break;
        if (!run_pair(tuning, pair))
            return TUNING_NO_WINNER;
    }
    struct change change = tuning_change(tuning, tuning->goal);
    bool gains = change.verdict == VERDICT_LOWER && change.ratio < 1 - WORTHWHILE;
    bool is_fast_enough =
        tuning->goal == GOAL_TIME || tuning_change(tuning, GOAL_TIME).ratio <= SLOWDOWN_MAX;
    return (gains && is_fast_enough) || !fits(tuning, baseline(tuning)) ? TUNING_WINNER
                                                                        : TUNING_NO_WINNER;
}

// An argument cannot be handed to a program that is behind a script.
static void choose_settings(struct tuning *tuning, const json_t *process) {
    const json_t *program = json_array_get(json_object_get(tuning->first_report, "command"), 0);
    bool is_the_command = json_equal(program, json_array_get(json_object_get(process, "argv"), 0));
    for (const struct setting *setting = tuning->runtime ? tuning->runtime->settings : NULL;
         setting && setting->name && tuning->setting_count < SETTINGS_MAX; setting++)
        if (setting->variable || is_the_command)
            tuning->settings[tuning->setting_count++] = setting;
}

static bool has_nothing_to_gain(struct tuning *tuning) {
    const json_t *report = tuning->first_report;
    struct metric gc_time = metric_of_field(GCS_GC_ELAPSED);
    struct reading paused = metric_read_whole(&gc_time, report);
    if (tuning->goal == GOAL_MEMORY || paused.accuracy == GCS_ABSENT ||
        !fits(tuning, baseline(tuning)))
        return false;
    if (tuning->goal == GOAL_PAUSE)
        return paused.value == 0;
    return paused.value + read_field(report, GCS_CONCURRENT_CPU) <
           WORTHWHILE * candidate_figure(baseline(tuning), GOAL_TIME);
}

static enum conclusion search(struct tuning *tuning,
                              const struct runtime *(*find_runtime)(const char *name)) {
    double figures[GOAL_COUNT];
    if (!measure(tuning, baseline(tuning), (double)tuning->time_limit, figures))
        return TUNING_UNFINISHED;
    record(baseline(tuning), figures);
    if (tuning->memory_cap == 0)
        tuning->memory_cap =
            (int64_t)(figures[GOAL_MEMORY] + fmax(figures[GOAL_MEMORY], HEADROOM_MIN));
    const json_t *process = busiest_process(tuning->first_report);
    if (!process)
        return TUNING_NO_COLLECTOR;
    tuning->runtime = find_runtime(json_string_value(json_object_get(process, "runtime")));
    choose_settings(tuning, process);
    if (tuning->setting_count == 0)
        return TUNING_NO_SETTINGS;
    if (has_nothing_to_gain(tuning))
        return TUNING_NOTHING_TO_GAIN;
    // The first run also warmed the caches.
    screen(tuning, baseline(tuning));
    for (size_t setting = 0; setting < tuning->setting_count; setting++)
        vary(tuning, setting);
    if (tuning->candidate_count == 1)
        return TUNING_OUT_OF_TIME;
    return tuning->best == baseline(tuning) ? TUNING_NO_WINNER : confirm(tuning);
}

void tuning_search(struct tuning *tuning, const struct runtime *(*find_runtime)(const char *name)) {
    tuning->start = tuning->now();
    tuning->candidate_count = 1;
    tuning->best = baseline(tuning);
    enum conclusion conclusion = search(tuning, find_runtime);
    tuning->conclusion = tuning->stopped ? TUNING_UNFINISHED : conclusion;
}

bool is_on_frontier(const struct tuning *tuning, const struct candidate *candidate) {
    enum goal gain = tuning->goal;
    enum goal price = gain == GOAL_MEMORY ? GOAL_TIME : GOAL_MEMORY;
    for (size_t i = 0; i < tuning->candidate_count; i++) {
        const struct candidate *other = &tuning->candidates[i];
        if (other->fate == FATE_KEPT && other->runs > 0 &&
            candidate_figure(other, gain) <= candidate_figure(candidate, gain) &&
            candidate_figure(other, price) < candidate_figure(candidate, price))
            return false;
    }
    return candidate->fate == FATE_KEPT && candidate->runs > 0;
}
