// gcstats read FILE...
#include "source/log/read.h"

#include <fnmatch.h>

#include "cli/reporting.h"
#include "core/process.h"

struct log_reading {
    struct log_request request;
    struct reporting reporting;
    size_t first_open; // the runs before it have ended
};

static bool is_output(struct log_request *request, const struct stat *file) {
    return reporting_writes_to(&((struct log_reading *)request)->reporting, file);
}

static void check_runs(struct log_request *request, struct problem *problem) {
    struct log_reading *reading = (struct log_reading *)request;
    const struct run *run = reading->reporting.run;
    while (reading->first_open < run->count && !run->processes[reading->first_open]->live)
        reading->first_open++;
    for (size_t i = reading->first_open; i < run->count; i++)
        if (run->processes[i]->live && gcs_summary_overflowed(&run->processes[i]->live->total))
            fail(problem, "a run has more than the limit of %d causes or %d kinds of collection",
                 GCS_CAUSES_MAX, GCS_KINDS_MAX);
}

static bool parse_window(const struct arguments *arguments, struct log_request *request,
                         struct problem *problem) {
    if (!parse_bound(option_value(arguments, "from"), &request->from, problem) ||
        !parse_bound(option_value(arguments, "to"), &request->to, problem))
        return false;
    return request->from.kind == BOUND_NONE || request->from.kind != request->to.kind ||
           request->from.time < request->to.time || fail(problem, "--from must come before --to");
}

// In `--json *.log`, the option has taken the first log for its FILE.
static bool spares_logs(const struct reporting *reporting, struct problem *problem) {
    static const char *const log_names[] = {"*.log", "*.log.[0-9]*", "*.log.gz"};
    for (size_t i = 0; i < reporting->output_count; i++) {
        const struct output *output = &reporting->outputs[i];
        const struct destination *file = &output->destination;
        for (size_t j = 0; output->format->option && j < GCS_COUNT_OF(log_names); j++)
            if (file->status.st_size > 0 && fnmatch(log_names[j], file->path, 0) == 0)
                return fail(problem,
                            "%s looks like a log, and an output would be written over it; --%s "
                            "needs a FILE of its own",
                            file->path, output->format->option);
    }
    return true;
}

static int read_files(const struct arguments *arguments, struct problem *problem) {
    bool follows = option_given(arguments, "follow");
    struct log_reading reading = {.request = {.paths = arguments->operands,
                                              .follow = follows,
                                              .eager = follows || option_given(arguments, "events"),
                                              .is_output = is_output,
                                              .check_runs = check_runs}};
    if (arguments->operand_count == 0)
        fail(problem, "read takes a FILE, or - for standard input");
    if (has_failed(problem) || !parse_window(arguments, &reading.request, problem))
        return STATUS_ERROR;
    destinations_survive_failed_writes();
    if (reporting_open(&reading.reporting, arguments, stdout, problem) &&
        spares_logs(&reading.reporting, problem)) {
        if (follows)
            reporting_show_live_view(&reading.reporting);
        read_logs(&reading.request, &reading.reporting.audience, problem);
    }
    return reporting_close(&reading.reporting, problem);
}

const struct command read_command = {
    .name = "read",
    .operands = "FILE...",
    .summary = "Report on GC logs and recordings: files, folders, archives, or - for stdin.",
    .options =
        (const struct option_row[]){
            {"follow", 'f', NULL, "keep reading as the log grows and rotates, until Ctrl-C"},
            {"from", 0, "TIME", "start at TIME: an uptime such as 90s, or 2025-03-01T14:30"},
            {"to", 0, "TIME", "stop at TIME"},
            {0},
        },
    .reports = true,
    .run = read_files,
};
