// gcstats runtimes
#include "cli/style.h"
#include "output/support.h"

static int list_runtimes(const struct arguments *arguments, struct problem *problem) {
    if (arguments->operand_count > 0) {
        fail(problem, "runtimes takes no operand");
        return STATUS_ERROR;
    }
    if (option_given(arguments, "json"))
        support_print_json(stdout);
    else if (option_given(arguments, "markdown"))
        support_print_markdown(stdout);
    else
        support_print_text(stdout, style_for(arguments, stdout));
    return 0;
}

const struct command runtimes_command = {
    .name = "runtimes",
    .operands = "",
    .summary = "List the supported runtimes, which figures each gives, and how exactly.",
    .options =
        (const struct option_row[]){
            {"json", 0, NULL, "print the list as JSON"},
            {"markdown", 0, NULL, "print the list as Markdown"},
            {0},
        },
    .run = list_runtimes,
};
