// Puts whatever a fuzzer made of a run through the report and every output.
#ifndef TESTS_SUPPORT_FUZZ_OUTPUTS_H
#define TESTS_SUPPORT_FUZZ_OUTPUTS_H

#include <stdlib.h>

#include "cli/reporting.h"

// Every output goes to /dev/null. Finish with reporting_close.
static inline void open_every_output(struct reporting *reporting, size_t layout,
                                     struct problem *problem) {
    size_t layout_count = 0;
    while (gcs_layouts[layout_count].name)
        layout_count++;
    struct given_option options[OPTIONS_MAX] = {
        {"output", "/dev/null"},
        {"events", NULL},
        {"all", NULL},
        {"layout", gcs_layouts[layout_count > 0 ? layout % layout_count : 0].name},
    };
    struct arguments arguments = {.options = options, .option_count = 4};
    for (const struct output_format *const *format = output_formats; *format; format++)
        options[arguments.option_count++] = (struct given_option){(*format)->option, "/dev/null"};
    if (!reporting_open(reporting, &arguments, stderr, problem))
        abort();
}

#endif
