#include "describe.h"

static void print_scdoc(const char *text) { print_escaped(text, "\\*_", "'"); }

static void write_overview(void) {
    puts("# COMMANDS\n");
    for (const struct command *const *other = commands + 1; *other; other++) {
        printf("*gcstats-%s*(1)\n\t", (*other)->name);
        print_scdoc((*other)->summary);
        puts("\n");
    }
    puts("To run a program that has one of these names, use *gcstats run* or *--*.\n\n# FIGURES\n");
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++) {
        print_scdoc(gcs_fields[field].path);
        printf("\n\t%s.\n\n", gcs_fields[field].help);
    }
    puts("# ENVIRONMENT\n\n"
         "The program is given LD\\_PRELOAD, GCSTATS\\_CHANNEL and ASAN\\_OPTIONS, with any values "
         "that\n"
         "they had kept. NO\\_COLOR turns colour off.\n");
}

void write_manual(const struct command *command) {
    bool is_first = command == commands[0];
    const char *name = is_first ? "" : command->name;
    const char *dash = is_first ? "" : "-";
    printf("gcstats%s%s(1) \"gcstats " GCSTATS_VERSION "\"\n\n# NAME\n\ngcstats%s%s - ", dash, name,
           dash, name);
    print_scdoc(command->summary);
    printf("\n\n# SYNOPSIS\n\n*gcstats%s%s* [OPTION...] %s\n\n# OPTIONS\n\n", is_first ? "" : " ",
           name, command->operands);
    struct options options = options_of(command);
    for (const struct option_row *row = options.rows; row < options.rows + options.count; row++) {
        if (row->letter)
            printf("*-%c*, ", row->letter);
        printf("*--%s*%s%s\n\t", row->name, row->argument ? " " : "",
               row->argument ? row->argument : "");
        print_scdoc(row->help);
        puts("\n");
    }
    if (is_first)
        write_overview();
    printf("# EXIT STATUS\n\n%s\n\n# SEE ALSO\n\n%sThe full manual is in share/doc/gcstats.\n",
           is_first
               ? "The program's own, or else: 123 a budget was broken, 125 an error of gcstats,\n"
                 "126 COMMAND cannot be run, 127 it was not found."
               : "0, or: 123 a budget or a gate was broken, 125 an error.",
           is_first ? "" : "*gcstats*(1). ");
}

void write_figures(void) {
    puts("| Path | Meaning |\n|---|---|");
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
        printf("| `%s` | %s |\n", gcs_fields[field].path, gcs_fields[field].help);
}
