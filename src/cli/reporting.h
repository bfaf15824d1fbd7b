// Wires a source to the analysis and to the outputs that the user asked for.
#ifndef CLI_REPORTING_H
#define CLI_REPORTING_H

#include "analysis/budget.h"
#include "cli/arguments.h"
#include "output/output.h"
#include "source/source.h"

struct reporting {
    struct audience audience; // give this to the source
    struct run_listener listener;
    struct run *run;
    struct text_settings text;
    struct output *outputs; // the text comes first
    size_t output_count;
    struct output **streaming; // those that want each event
    size_t streaming_count;
    bool begun;
    struct budget *budgets;
    size_t budget_count;
    struct gcs_style error_style;
};

// Opens every output. Unless -o says otherwise, the text goes to `text_stream`. Call
// reporting_close even if this fails.
bool reporting_open(struct reporting *reporting, const struct arguments *arguments,
                    FILE *text_stream, struct problem *problem);

// After reporting_open: adds the live view, if the text goes to a terminal and is not streamed.
void reporting_show_live_view(struct reporting *reporting);

// Whether some output goes to that file, which then must not be an input too.
bool reporting_writes_to(const struct reporting *reporting, const struct stat *file);

// Writes the reports, unless there is a problem already, and frees everything. Returns 0 or the
// status that gcstats itself should fail with.
int reporting_close(struct reporting *reporting, struct problem *problem);

#endif
