#include "analysis/invocation.h"
#include "output/comparison.h"
#include "output/json.h"
#include "output/tuning.h"
#include "system/memory.h"

static json_t *json_of_settings(const struct tuning *tuning, const struct candidate *candidate,
                                char *const *command) {
    struct invocation invocation;
    invocation_init(&invocation, tuning, candidate, command);
    json_t *variables = must_have(json_object());
    for (char **variable = invocation.variables; *variable; variable++) {
        char *value = strchr(*variable, '=');
        *value++ = '\0';
        json_object_set_new(variables, *variable, json_of_text(value));
    }
    json_t *arguments = must_have(json_array());
    for (size_t i = 0; i < invocation.inserted; i++)
        json_array_append_new(arguments,
                              json_of_text(invocation.argv[invocation.first_inserted + i]));
    invocation_free(&invocation);
    return must_have(json_pack("{s:o, s:o}", "env", variables, "args", arguments));
}

static json_t *json_of_trial(const struct tuning *tuning, const struct candidate *candidate,
                             char *const *command) {
    static const char *const fates[] = {[FATE_KEPT] = "ran",
                                        [FATE_FAILED] = "failed",
                                        [FATE_TOO_SLOW] = "too-slow",
                                        [FATE_TOO_LARGE] = "over-cap"};
    static const char *const keys[GOAL_COUNT] = {"elapsed_ns", "max_pause_ns", "max_rss"};
    json_t *trial = json_of_settings(tuning, candidate, command);
    json_object_set_new(trial, "outcome", json_string(fates[candidate->fate]));
    json_object_set_new(trial, "runs", json_integer((json_int_t)candidate->runs));
    for (enum goal goal = 0; goal < GOAL_COUNT; goal++)
        if (candidate_figure(candidate, goal) > 0)
            json_object_set_new(trial, keys[goal],
                                json_integer((json_int_t)candidate_figure(candidate, goal)));
    return trial;
}

void tuning_write_json(FILE *out, const struct tuning *tuning, char *const *command) {
    static const char *const conclusions[] = {
        [TUNING_UNFINISHED] = "interrupted",  [TUNING_NO_COLLECTOR] = "no-collector",
        [TUNING_NO_SETTINGS] = "no-settings", [TUNING_NOTHING_TO_GAIN] = "nothing-to-gain",
        [TUNING_OUT_OF_TIME] = "out-of-time", [TUNING_NO_WINNER] = "no-winner",
        [TUNING_WINNER] = "winner",
    };
    json_t *trials = must_have(json_array());
    for (size_t i = 0; i < tuning->candidate_count; i++)
        json_array_append_new(trials, json_of_trial(tuning, &tuning->candidates[i], command));
    json_t *changes = must_have(json_array());
    for (enum goal goal = 0; tuning->confirmation[1][0].count > 1 && goal < GOAL_COUNT; goal++)
        json_array_append_new(changes, json_of_change(gcs_fields[goal_fields[goal]].path,
                                                      tuning_change(tuning, goal)));

    json_t *report = json_extending(tuning->first_report);
    json_object_set_new(report, "goal", json_string(goal_names[tuning->goal]));
    if (tuning->memory_cap > 0)
        json_object_set_new(report, "max_rss_cap", json_integer(tuning->memory_cap));
    json_object_set_new(report, "conclusion", json_string(conclusions[tuning->conclusion]));
    json_object_set_new(report, "trials", trials);
    json_object_set_new(report, "comparisons", changes);
    json_object_set_new(
        report, "best",
        json_of_settings(tuning,
                         tuning->conclusion == TUNING_WINNER ? tuning->best : tuning->candidates,
                         command));
    json_write(out, report);
    json_decref(report);
}
