// Usage: describe bash|zsh|fish|figures|manual [COMMAND]
//
// Writes completions, manual pages (as scdoc) and the list of figures from gcstats's own tables.
#include <stdio.h>

#include "cli/arguments.h"
#include "core/layout.h"

struct options {
    struct option_row rows[OPTIONS_MAX];
    size_t count;
};

static struct options options_of(const struct command *command) {
    struct options options;
    options.count = command_options(command, options.rows);
    return options;
}

static bool takes_file(const struct option_row *row) {
    return row->argument && strcmp(row->argument, "FILE") == 0;
}

// The values that an option offers, each after a space.
static void print_choices(const struct option_row *row) {
    if (strcmp(row->name, "layout") == 0)
        for (const struct gcs_layout *layout = gcs_layouts; layout->name; layout++)
            printf(" %s", layout->name);
    if (strcmp(row->name, "color") == 0)
        printf(" auto always never");
    if (strcmp(row->name, "goal") == 0)
        printf(" time pause memory");
    if (strcmp(row->name, "budget") == 0 || strcmp(row->name, "fail-on") == 0)
        for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
            printf(" %s", gcs_fields[field].path);
}

// Puts a backslash before each of the `special` characters, and `quote` for an apostrophe.
static void print_escaped(const char *text, const char *special, const char *quote) {
    for (; *text; text++)
        if (*text == '\'')
            fputs(quote, stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void print_command_names(void) {
    for (const struct command *const *command = commands; *command; command++)
        printf("%s%s", command == commands ? "" : " ", (*command)->name);
}

static void write_bash_case(const struct command *command) {
    struct options options = options_of(command);
    printf("    %s)\n        takes_command=%d\n        options='", command->name,
           command->takes_command);
    for (size_t i = 0; i < options.count; i++)
        printf(" --%s", options.rows[i].name);
    puts("'");
    for (size_t i = 0; i < options.count; i++) {
        const struct option_row *row = &options.rows[i];
        if (!row->argument)
            continue;
        printf("        values[--%s]='%s", row->name, takes_file(row) ? "FILE" : " ");
        print_choices(row);
        puts("'");
        if (row->letter)
            printf("        values[-%c]=${values[--%s]}\n", row->letter, row->name);
    }
    puts("        ;;");
}

static void write_bash(void) {
    printf("_gcstats() {\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} names='");
    print_command_names();
    printf("'\n"
           "    local name=%s first=1 options takes_command i\n"
           "    local -A values\n"
           "    if ((COMP_CWORD > 1)) && [[ \" $names \" == *\" ${COMP_WORDS[1]} \"* ]]; then\n"
           "        name=${COMP_WORDS[1]} first=2\n"
           "    fi\n"
           "    case $name in\n",
           commands[0]->name);
    for (const struct command *const *command = commands; *command; command++)
        write_bash_case(*command);
    puts("    esac\n"
         "    COMPREPLY=()\n"
         "    for ((i = first; i < COMP_CWORD; i++)); do\n"
         "        local choices=${values[${COMP_WORDS[i]:-_}]:-}\n"
         "        if [[ -n $choices ]]; then\n"
         "            [[ ${COMP_WORDS[i + 1]} != = ]] || ((++i))\n"
         "            ((++i < COMP_CWORD)) && continue\n"
         "            [[ $choices == FILE ]] || mapfile -t COMPREPLY < <(compgen -W \"$choices\" "
         "-- \"${word#=}\")\n"
         "            return\n"
         "        elif ((takes_command)) && [[ ${COMP_WORDS[i]} != -* ]]; then\n"
         "            ! declare -F _command_offset >/dev/null || _command_offset \"$i\"\n"
         "            return\n"
         "        fi\n"
         "    done\n"
         "    if [[ $word == -* ]]; then\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$word\")\n"
         "    elif ((takes_command)); then\n"
         "        ((COMP_CWORD == 1)) || names=\n"
         "        mapfile -t COMPREPLY < <(compgen -c -W \"$names\" -- \"$word\")\n"
         "    fi\n"
         "}\n"
         "complete -o default -F _gcstats gcstats");
}

static void write_zsh_option(const struct option_row *row) {
    if (row->letter)
        printf(" \\\n    '*'{-%c%s,--%s%s}'[", row->letter, row->argument ? "+" : "", row->name,
               row->argument ? "=" : "");
    else
        printf(" \\\n    '*--%s%s[", row->name, row->argument ? "=" : "");
    print_escaped(row->help, "[]", "'\\''");
    printf("]");
    if (takes_file(row)) {
        printf(":file:_files");
    } else if (row->argument) {
        printf(":%s:(", row->argument);
        print_choices(row);
        printf(")");
    }
    printf("'");
}

static void write_zsh(void) {
    printf("#compdef gcstats\nlocal name=%s\nlocal -a names=(", commands[0]->name);
    print_command_names();
    puts(")\n"
         "if ((CURRENT == 2)); then\n"
         "  compadd -a names\n"
         "elif ((${names[(Ie)$words[2]]})); then\n"
         "  name=$words[2]\n"
         "  shift words\n"
         "  ((CURRENT--))\n"
         "fi\n"
         "case $name in");
    for (const struct command *const *command = commands; *command; command++) {
        struct options options = options_of(*command);
        printf("%s)\n  _arguments -s -S", (*command)->name);
        for (size_t i = 0; i < options.count; i++)
            write_zsh_option(&options.rows[i]);
        printf(" \\\n    %s ;;\n", (*command)->takes_command
                                       ? "'(-)1:command:_command_names -e' '*::argument:_normal'"
                                       : "'*:operand:_default'");
    }
    puts("esac");
}

static void start_fish_line(const struct command *command) {
    if (command != commands[0]) {
        printf("complete -c gcstats -n '__fish_seen_subcommand_from %s'", command->name);
        return;
    }
    printf("complete -c gcstats -n 'not __fish_seen_subcommand_from");
    for (const struct command *const *other = commands + 1; *other; other++)
        printf(" %s", (*other)->name);
    printf("'");
}

static void end_fish_line(const char *description) {
    printf(" -d '");
    print_escaped(description, "\\", "\\'");
    puts("'");
}

static void write_fish(void) {
    for (const struct command *const *command = commands; *command; command++) {
        printf("complete -c gcstats -n __fish_use_subcommand -a %s", (*command)->name);
        end_fish_line((*command)->summary);
        struct options options = options_of(*command);
        for (const struct option_row *row = options.rows; row < options.rows + options.count;
             row++) {
            start_fish_line(*command);
            printf(" -l %s", row->name);
            if (row->letter)
                printf(" -s %c", row->letter);
            if (row->argument) {
                printf(" %s -a '", takes_file(row) ? "-r" : "-x");
                print_choices(row);
                printf("'");
            }
            end_fish_line(row->help);
        }
    }
    start_fish_line(commands[0]);
    puts(" -a '(__fish_complete_subcommand)'");
}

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

static void write_manual(const struct command *command) {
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

static void write_figures(void) {
    puts("| Path | Meaning |\n|---|---|");
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
        printf("| `%s` | %s |\n", gcs_fields[field].path, gcs_fields[field].help);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(void);
    } writers[] = {
        {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}, {"figures", write_figures}};
    for (size_t i = 0; argc == 2 && i < GCS_COUNT_OF(writers); i++)
        if (strcmp(argv[1], writers[i].name) == 0) {
            writers[i].write();
            return 0;
        }
    for (const struct command *const *command = commands; argc == 3 && *command; command++)
        if (strcmp(argv[1], "manual") == 0 && strcmp(argv[2], (*command)->name) == 0) {
            write_manual(*command);
            return 0;
        }
    fputs("usage: describe bash|zsh|fish|figures|manual [COMMAND]\n", stderr);
    return 2;
}
