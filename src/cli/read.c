// gcstats read FILE...
#include "source/log/read.h"

#include "cli/reporting.h"

static int read_files(const struct arguments *arguments, struct problem *problem) {
    if (arguments->operand_count == 0) {
        fail(problem, "read takes a FILE, or - for standard input");
        return STATUS_ERROR;
    }
    struct reporting reporting;
    if (reporting_open(&reporting, arguments, stdout, problem))
        read_logs(&(struct log_request){arguments->operands}, &reporting.audience, problem);
    return reporting_close(&reporting, problem);
}

const struct command read_command = {
    .name = "read",
    .operands = "FILE...",
    .summary = "Report on GC logs and recordings.",
    .reports = true,
    .run = read_files,
};
