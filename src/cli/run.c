// gcstats COMMAND
#include "cli/reporting.h"
#include "source/launch.h"
#include "system/executable.h"

static bool spares_command(const struct reporting *reporting, char *const *command,
                           struct problem *problem) {
    for (size_t i = 0; i < reporting->output_count; i++)
        if (!destination_spares(&reporting->outputs[i].destination, command, problem))
            return false;
    return true;
}

// For a word that could not be run, and may not have been meant as a program.
static void add_hint(const char *word, struct problem *problem) {
    struct problem hinted = {""};
    struct stat status;
    if (command_named(word))
        fail(&hinted, "%s; put options after `gcstats %s`", problem->text, word);
    else if (strcmp(word, "help") == 0)
        fail(&hinted, "%s; see `gcstats --help`", problem->text);
    else if (stat(word, &status) == 0 && status.st_size > 0 && !is_program(word))
        fail(&hinted, "%s; if it is a log, use `gcstats read`", problem->text);
    else if (word[strcspn(word, "=/ ")] == '=')
        fail(&hinted, "%s; put variables before `gcstats`", problem->text);
    else if (word[strcspn(word, "=/ ")] == ' ')
        fail(&hinted, "%s; give the command without quotes around it", problem->text);
    if (has_failed(&hinted))
        *problem = hinted;
}

static int run(const struct arguments *arguments, struct problem *problem) {
    if (arguments->operand_count == 0) {
        fail(problem, "no command to run; see `gcstats --help`");
        return STATUS_ERROR;
    }
    struct reporting reporting;
    enum launch_outcome outcome = LAUNCH_FAILED;
    if (reporting_open(&reporting, arguments, stderr, problem) &&
        spares_command(&reporting, arguments->operands, problem))
        outcome = launch(arguments->operands, arguments->whole, &reporting.audience, problem);
    int64_t exit_code = reporting.run->command->live->exit_code;
    int64_t signal = reporting.run->command->live->signal;
    int own_status = reporting_close(&reporting, problem);
    if (outcome == LAUNCH_NOT_FOUND || outcome == LAUNCH_CANNOT_RUN) {
        add_hint(arguments->operands[0], problem);
        return outcome == LAUNCH_NOT_FOUND ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    }
    if (signal > 0)
        return -(int)signal;
    return exit_code > 0 ? (int)exit_code : own_status;
}

const struct command run_command = {
    .name = "run",
    .operands = "[--] COMMAND [ARG...]",
    .summary = "Run COMMAND, and report on stderr what its garbage collector did.",
    .reports = true,
    .takes_command = true,
    .run = run,
};
