#include "analysis/tuning.h"
#include "core/layout.h"
#include "describe.h"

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
        for (enum goal goal = 0; goal < GOAL_COUNT; goal++)
            printf(" %s", goal_names[goal]);
    if (strcmp(row->name, "budget") == 0 || strcmp(row->name, "fail-on") == 0)
        for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
            printf(" %s", gcs_fields[field].path);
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

void write_bash(void) {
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

void write_zsh(void) {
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

void write_fish(void) {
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
