// An output format. Formats only write: each figure has been worked out before it reaches them.
#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include "analysis/run.h"
#include "core/layout.h"
#include "output/destination.h"

// What the user asked of the text output.
struct text_settings {
    const struct gcs_layout *layout;
    struct gcs_style style;
    bool report;           // -q turns it off
    bool every_process;    // --all
    bool every_collection; // -v
};

struct output {
    const struct output_format *format;
    struct destination destination;
    const struct text_settings *text;
    void *state; // the format's own
    int64_t next_refresh;
};

// Each function may be NULL.
struct output_format {
    const char *option; // --OPTION FILE
    const char *help;
    bool is_binary;
    bool wants_spans;
    bool wants_utilisation;
    bool replaces_file; // it writes whole versions, with destination_start_version
    int64_t refresh_interval;
    // Before the first event.
    void (*begin)(struct output *output);
    // Each event, the command's too, just after it was counted.
    void (*event)(struct output *output, const struct run_process *process,
                  const struct gcs_event *event);
    // About every `refresh_interval` while a source waits, when every process has a report so far.
    void (*refresh)(struct output *output, const struct run *run);
    // Before any report is printed, for a format that shares the terminal with it.
    void (*make_way)(struct output *output);
    // At the end, when every process has its report.
    void (*report)(struct output *output, const struct run *run);
    // Frees `state`, if `begin` was called, whether or not `report` was.
    void (*end)(struct output *output);
};

// The text output, the live view, and those that have an option of their own. NULL ends the table.
extern const struct output_format text_format;
extern const struct output_format live_format;
extern const struct output_format *const output_formats[];

#endif
