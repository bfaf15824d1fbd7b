// gcstats tune COMMAND
#include <stdlib.h>

#include "analysis/invocation.h"
#include "cli/documents.h"
#include "cli/style.h"
#include "core/clock.h"
#include "output/captured.h"
#include "output/tuning.h"
#include "runtimes/table.h"
#include "source/trial.h"
#include "system/memory.h"
#include "system/progress.h"
#include "system/quantity.h"

static const char *const document_options[] = {"output", "json"};

enum { TEXT, JSON, DOCUMENT_COUNT };

struct session {
    struct trials trials;
    struct tuning tuning;
    char *const *command;
    struct progress progress;
    char *running;
};

static void show_progress(struct trials *trials) {
    struct session *session = (struct session *)trials;
    const struct tuning *tuning = &session->tuning;
    progress_show(&session->progress,
                  (double)(gcs_now() - tuning->start) / (double)tuning->time_limit,
                  session->running);
}

static json_t *run_candidate(struct tuning *tuning, const struct candidate *candidate,
                             int64_t time_limit, int64_t memory_limit, enum fate *fate) {
    static const enum fate fates[] = {
        [TRIAL_DONE] = FATE_KEPT,           [TRIAL_INTERRUPTED] = FATE_KEPT,
        [TRIAL_FAILED] = FATE_FAILED,       [TRIAL_TOO_SLOW] = FATE_TOO_SLOW,
        [TRIAL_TOO_LARGE] = FATE_TOO_LARGE,
    };
    struct session *session = (struct session *)((char *)tuning - offsetof(struct session, tuning));
    struct invocation invocation;
    invocation_init(&invocation, tuning, candidate, session->command);
    session->running = describe_candidate(tuning, candidate);
    struct trial trial = {"run", invocation.argv, invocation.variables, time_limit, memory_limit};
    json_t *report = NULL;
    *fate = fates[trial_run(&session->trials, &trial, &report)];
    free(session->running);
    invocation_free(&invocation);
    return report;
}

static bool read_options(struct tuning *tuning, const struct arguments *arguments,
                         struct problem *problem) {
    const char *goal = option_value(arguments, "goal");
    const char *cap = option_value(arguments, "max-rss");
    const char *time = option_value(arguments, "time");
    if (arguments->operand_count == 0)
        return fail(problem, "no command to tune");
    while (goal && strcmp(goal, goal_names[tuning->goal]) != 0)
        if (++tuning->goal == GOAL_COUNT)
            return fail(problem, "--goal takes time, pause or memory, not '%s'", goal);
    double bytes = 0;
    if ((cap && !parse_quantity(cap, GCS_BYTES, &bytes, problem)) ||
        (time && !parse_duration(time, &tuning->time_limit, problem)))
        return false;
    tuning->memory_cap = (int64_t)bytes;
    if (cap && bytes < 1e6)
        return fail(problem, "no program fits in --max-rss %s; give a unit, as in 500MB", cap);
    return tuning->time_limit > 0 || fail(problem, "--time must be more than 0");
}

static void search(struct session *session, struct problem *problem) {
    struct tuning *tuning = &session->tuning;
    struct gcs_string time = gcs_format_duration(tuning->time_limit, (struct gcs_style){0});
    fprintf(stderr, "gcstats: this will run the command many times, for up to about %s.\n",
            time.text);
    fflush(stderr);
    trials_begin(&session->trials);
    destinations_survive_failed_writes();
    session->progress = progress_start(0);
    tuning_search(tuning, runtime_named);
    progress_clear(&session->progress);
    if (tuning->candidates[0].fate == FATE_FAILED) {
        print_captured_output(session->trials.output);
        fail(problem, "the command failed with its own settings (%s)", session->trials.failure);
    } else if (tuning->candidates[0].fate == FATE_TOO_SLOW) {
        fail(problem,
             "the command did not finish in time with its own settings; allow more with --time");
    }
}

static int tune(const struct arguments *arguments, struct problem *problem) {
    struct session *session = allocate(1, sizeof *session);
    session->command = arguments->operands;
    session->trials.waiting = show_progress;
    struct tuning *tuning = &session->tuning;
    tuning->time_limit = 60 * GCS_SECOND;
    tuning->run = run_candidate;
    tuning->now = gcs_now;
    struct destination files[DOCUMENT_COUNT] = {0};
    if (read_options(tuning, arguments, problem) &&
        documents_open(files, document_options, DOCUMENT_COUNT, arguments, problem))
        search(session, problem);
    if (!has_failed(problem) && files[TEXT].file)
        tuning_write_text(destination_begin(&files[TEXT]), tuning, session->command,
                          style_for(arguments, files[TEXT].file));
    if (!has_failed(problem) && files[JSON].file)
        tuning_write_json(destination_begin(&files[JSON]), tuning, session->command);
    documents_close(files, DOCUMENT_COUNT, problem);
    int status = has_failed(problem) ? STATUS_ERROR : -session->trials.interruption;
    json_decref(tuning->first_report);
    free(session);
    return status;
}

const struct command tune_command = {
    .name = "tune",
    .operands = "[--] COMMAND [ARG...]",
    .summary = "Run COMMAND many times with different heap settings, and name the best.",
    .options =
        (const struct option_row[]){
            {"goal", 0, "GOAL", "what to make least: time (the default), pause or memory"},
            {"max-rss", 0, "SIZE",
             "drop settings that need more memory (by default, twice the command's own or 256 MiB "
             "more, whichever is larger)"},
            {"time", 0, "TIME", "stop after about TIME (1m by default)"},
            {"output", 'o', "FILE", "write the text to FILE"},
            {"quiet", 'q', NULL, "leave out the text"},
            {"json", 0, "FILE", "write the trials and the best settings as JSON"},
            {0},
        },
    .takes_command = true,
    .run = tune,
};
