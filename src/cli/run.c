// gcstats COMMAND
#include "cli/reporting.h"
#include "source/launch.h"

static int run(const struct arguments *arguments, struct problem *problem) {
    if (arguments->operand_count == 0) {
        fail(problem, "no command to run; see `gcstats --help`");
        return STATUS_ERROR;
    }
    struct reporting reporting;
    enum launch_outcome outcome = LAUNCH_FAILED;
    if (reporting_open(&reporting, arguments, stderr, problem))
        outcome = launch(arguments->operands, arguments->whole, &reporting.audience, problem);
    int64_t exit_code = reporting.run->command->live->exit_code;
    int64_t signal = reporting.run->command->live->signal;
    int own_status = reporting_close(&reporting, problem);
    if (outcome == LAUNCH_NOT_FOUND || outcome == LAUNCH_CANNOT_RUN)
        return outcome == LAUNCH_NOT_FOUND ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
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
