// gcstats compare A B...
#include <stdlib.h>

#include "cli/documents.h"
#include "cli/style.h"
#include "core/clock.h"
#include "output/captured.h"
#include "output/comparison.h"
#include "source/operand.h"
#include "system/memory.h"
#include "system/progress.h"
#include "system/quantity.h"

static const char *const document_options[] = {"output", "json", "markdown", "html"};
static comparison_writer *const writers[] = {comparison_write_text, comparison_write_json,
                                             comparison_write_markdown, comparison_write_html};

enum {
    DOCUMENT_COUNT = GCS_COUNT_OF(writers),
    DEFAULT_RUNS = 10,
    DEFAULT_WARMUP = 1,
    RUNS_MAX = 100000
};

struct contender {
    size_t subject;
    struct command_line line;
};

struct contest {
    struct trials trials;
    struct comparison comparison;
    struct destination files[DOCUMENT_COUNT];
    int64_t runs, warmup;
    struct contender *contenders; // the subjects that are commands
    size_t contender_count;
    struct progress progress;
    double done;
    const char *running;
};

static bool read_options(struct contest *contest, const struct arguments *arguments,
                         struct problem *problem) {
    if (arguments->operand_count < 2)
        return fail(problem, "compare takes two or more commands, each in quotes, or saved files");
    const char *runs = option_value(arguments, "runs");
    const char *warmup = option_value(arguments, "warmup");
    if ((runs && !parse_whole(runs, 1, RUNS_MAX, &contest->runs, problem)) ||
        (warmup && !parse_whole(warmup, 0, RUNS_MAX, &contest->warmup, problem)))
        return false;
    for (size_t i = 0; i < arguments->option_count; i++)
        if (strcmp(arguments->options[i].name, "fail-on") == 0 &&
            !comparison_add_gate(&contest->comparison, arguments->options[i].value, problem))
            return false;
    return documents_open(contest->files, document_options, DOCUMENT_COUNT, arguments, problem);
}

static bool load_saved(struct contest *contest, size_t subject, struct problem *problem) {
    const char *path = contest->comparison.subjects[subject].name;
    json_t *report = operand_load(&contest->trials, path, problem);
    if (report)
        comparison_add_run(&contest->comparison, subject, report);
    else
        print_captured_output(contest->trials.output);
    return !has_failed(problem);
}

static bool prepare_subjects(struct contest *contest, struct problem *problem) {
    contest->contenders = allocate(contest->comparison.subject_count, sizeof *contest->contenders);
    for (size_t i = 0; i < contest->comparison.subject_count; i++) {
        const char *name = contest->comparison.subjects[i].name;
        if (operand_is_saved(name)) {
            if (!load_saved(contest, i, problem))
                return false;
            continue;
        }
        struct contender *contender = &contest->contenders[contest->contender_count++];
        contender->subject = i;
        command_line_parse(&contender->line, name);
    }
    return true;
}

static void show_progress(struct trials *trials) {
    struct contest *contest = (struct contest *)trials;
    progress_show(&contest->progress, contest->done, contest->running);
}

// False if the comparison cannot go on.
static bool run_once(struct contest *contest, const struct contender *contender, bool counts,
                     struct problem *problem) {
    contest->running = contest->comparison.subjects[contender->subject].name;
    struct trial trial = {.subcommand = "run", .operands = contender->line.argv};
    json_t *report = NULL;
    enum trial_outcome outcome = trial_run(&contest->trials, &trial, &report);
    if (outcome == TRIAL_FAILED) {
        progress_clear(&contest->progress);
        print_captured_output(contest->trials.output);
        return fail(problem, "'%s' failed (%s)", contest->running, contest->trials.failure);
    }
    if (report && counts)
        comparison_add_run(&contest->comparison, contender->subject, report);
    else
        json_decref(report);
    return outcome == TRIAL_DONE;
}

// The commands take turns, and take turns to go first, so that drift falls on all alike.
static void run_rounds(struct contest *contest, struct problem *problem) {
    size_t count = contest->contender_count;
    size_t total = (size_t)(contest->warmup + contest->runs) * count;
    contest->progress = progress_start(0);
    contest->trials.waiting = show_progress;
    for (size_t i = 0; i < total; i++) {
        size_t round = i / count;
        contest->done = (double)i / (double)total;
        if (!run_once(contest, &contest->contenders[(i + round) % count],
                      round >= (size_t)contest->warmup, problem))
            break;
    }
    progress_clear(&contest->progress);
}

static bool passes_gates(const struct comparison *comparison) {
    bool passes = true;
    for (size_t subject = 1; subject < comparison->subject_count; subject++)
        for (size_t i = 0; i < comparison->gate_count; i++) {
            enum gate_outcome outcome =
                comparison_check(comparison, subject, &comparison->gates[i]);
            if (outcome != GATE_PASSED)
                comparison_print_gate(stderr, comparison, subject, &comparison->gates[i], outcome);
            passes &= outcome == GATE_PASSED || outcome == GATE_PASSED_ON_A_BOUND;
        }
    return passes;
}

static int compare(const struct arguments *arguments, struct problem *problem) {
    struct contest contest = {.runs = DEFAULT_RUNS, .warmup = DEFAULT_WARMUP};
    comparison_init(&contest.comparison, arguments->operands, arguments->operand_count);
    trials_begin(&contest.trials);
    destinations_survive_failed_writes();
    if (read_options(&contest, arguments, problem) && prepare_subjects(&contest, problem))
        run_rounds(&contest, problem);
    contest.comparison.interrupted = contest.trials.interruption != 0;
    for (size_t i = 0; i < DOCUMENT_COUNT && !has_failed(problem); i++)
        if (contest.files[i].file)
            writers[i](destination_begin(&contest.files[i]), &contest.comparison,
                       style_for(arguments, contest.files[i].file));
    documents_close(contest.files, DOCUMENT_COUNT, problem);

    int status = has_failed(problem) ? STATUS_ERROR : -contest.trials.interruption;
    if (status == 0 && !passes_gates(&contest.comparison))
        status = STATUS_BUDGET_BROKEN;
    for (size_t i = 0; i < contest.contender_count; i++)
        command_line_free(&contest.contenders[i].line);
    free(contest.contenders);
    comparison_free(&contest.comparison);
    return status;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "A B...",
    .summary = "Compare commands, each in quotes, or saved reports, recordings or logs.",
    .options =
        (const struct option_row[]){
            {"runs", 'n', "N", "measure each command N times (10 by default)"},
            {"warmup", 'w', "N", "first run each N times unmeasured (1 by default)"},
            {"fail-on", 0, "CHANGE", "exit 123 on a CHANGE such as 'bytes.allocated>+5%'"},
            {"output", 'o', "FILE", "write the text to FILE"},
            {"quiet", 'q', NULL, "leave out the text"},
            {"json", 0, "FILE", "write the comparison as JSON"},
            {"markdown", 0, "FILE", "write it as Markdown"},
            {"html", 0, "FILE", "write it as a page"},
            {0},
        },
    .run = compare,
};
