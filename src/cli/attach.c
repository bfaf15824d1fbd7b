// gcstats attach PID
#include "source/attach.h"

#include "cli/reporting.h"
#include "system/quantity.h"

static int attach_to_process(const struct arguments *arguments, struct problem *problem) {
    int64_t pid = 0;
    int64_t duration = INT64_MAX;
    const char *limit = option_value(arguments, "duration");
    if (arguments->operand_count != 1)
        fail(problem, "attach takes one PID");
    if (has_failed(problem) || !parse_whole(arguments->operands[0], 1, INT32_MAX, &pid, problem) ||
        (limit && !parse_duration(limit, &duration, problem)))
        return STATUS_ERROR;
    struct reporting reporting;
    if (reporting_open(&reporting, arguments, stdout, problem)) {
        reporting_show_live_view(&reporting);
        attach((pid_t)pid, duration, &reporting.audience, problem);
    }
    return reporting_close(&reporting, problem);
}

const struct command attach_command = {
    .name = "attach",
    .operands = "PID",
    .summary = "Watch a running process, until it ends or you press Ctrl-C.",
    .options =
        (const struct option_row[]){
            {"duration", 'd', "TIME", "stop after TIME, such as 30s or 5m"},
            {0},
        },
    .reports = true,
    .run = attach_to_process,
};
