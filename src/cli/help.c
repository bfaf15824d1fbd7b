#include "cli/help.h"

#include "cli/arguments.h"
#include "core/grid.h"

static void print_option(FILE *out, const struct option_row *row, struct gcs_style style) {
    char name[64];
    snprintf(name, sizeof name, "--%s%s%s", row->name, row->argument ? " " : "",
             row->argument ? row->argument : "");
    char lead[96];
    if (row->letter)
        snprintf(lead, sizeof lead, "  -%c, %-18s ", row->letter, name);
    else
        snprintf(lead, sizeof lead, "      %-18s ", name);
    gcs_print_wrapped(out, lead, row->help, style);
}

static void print_other_commands(FILE *out, struct gcs_style style) {
    fputs("\nOther commands, each with its own --help:\n", out);
    for (const struct command *const *other = commands + 1; *other; other++) {
        char lead[32];
        snprintf(lead, sizeof lead, "  %-10s ", (*other)->name);
        gcs_print_wrapped(out, lead, (*other)->summary, style);
    }
    fputs("\nThe exit status is the program's own, or else: 123 a budget was broken,\n"
          "125 an error of gcstats, 126 COMMAND cannot be run, 127 it was not found.\n",
          out);
}

void print_help(FILE *out, const struct command *command, struct gcs_style style) {
    bool is_first = command == commands[0];
    fprintf(out, "Usage: gcstats %s%s[OPTION...]%s%s\n", is_first ? "" : command->name,
            is_first ? "" : " ", command->operands[0] ? " " : "", command->operands);
    gcs_print_wrapped(out, "", command->summary, style);
    fputc('\n', out);
    struct option_row rows[OPTIONS_MAX];
    size_t count = command_options(command, rows);
    for (size_t i = 0; i < count; i++)
        print_option(out, &rows[i], style);
    if (command->reports)
        fputs("\nA FILE of - is standard output.\n", out);
    if (is_first)
        print_other_commands(out, style);
}
