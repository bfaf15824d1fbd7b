#include "cli/arguments.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

#include "output/output.h"
#include "system/memory.h"

static const struct option_row report_options[] = {
    {"output", 'o', "FILE", "write the text report to FILE"},
    {"append", 'a', NULL, "add to that file instead of replacing it"},
    {"quiet", 'q', NULL, "leave out the text report"},
    {"events", 'v', NULL, "print a line for each collection, as it happens"},
    {"all", 0, NULL, "give a full report for every process"},
    {"layout", 0, "NAME", "print the report as racket, mlton, idris, olly, olly-json or gc-hook"},
    {"budget", 0, "LIMIT", "exit 123 unless LIMIT holds, as in 'pauses.p99_ns<10ms'"},
    {0},
};

static const struct option_row common_options[] = {
    {"color", 0, "WHEN", "use colour: auto (the default), always or never"},
    {"help", 'h', NULL, "show this help"},
    {"version", 'V', NULL, "show the version"},
    {0},
};

static size_t add_rows(struct option_row *rows, size_t count, const struct option_row *more) {
    for (; more && more->name; more++)
        rows[count++] = *more;
    return count;
}

size_t command_options(const struct command *command, struct option_row rows[OPTIONS_MAX]) {
    size_t count = add_rows(rows, 0, command->options);
    if (command->reports) {
        count = add_rows(rows, count, report_options);
        for (const struct output_format *const *format = output_formats; *format; format++)
            rows[count++] = (struct option_row){(*format)->option, 0, "FILE", (*format)->help};
    }
    return add_rows(rows, count, common_options);
}

// getopt_long returns a row's letter, or for a row without one, this plus its index.
enum { FIRST_LONG_CODE = 256 };

static int option_code(const struct option_row *rows, size_t index) {
    return rows[index].letter ? rows[index].letter : FIRST_LONG_CODE + (int)index;
}

static bool reject_option(int code, const char *word, const struct command *command,
                          struct problem *problem) {
    if (code == ':')
        return fail(problem, "%s needs a value", word);
    bool is_letter = strncmp(word, "--", 2) != 0;
    // getopt_long names a long option only if it knows it.
    if (optopt > 0 && !is_letter)
        return fail(problem, "%.*s takes no value", (int)strcspn(word, "="), word);
    const char letter[] = {'-', (char)optopt, '\0'};
    return fail(problem, "unknown option %s; see `gcstats %s --help`", is_letter ? letter : word,
                command->name);
}

// Where a value was left out, as in `--json -- COMMAND`, getopt_long takes the next word for it.
static bool took_option_as_value(const struct option_row *row, const char *last_word) {
    return row->argument && optarg == last_word && optarg[0] == '-' && optarg[1] &&
           !isdigit((unsigned char)optarg[1]);
}

static bool check_colour(const struct arguments *arguments, struct problem *problem) {
    const char *when = option_value(arguments, "color");
    return !when || strcmp(when, "auto") == 0 || strcmp(when, "always") == 0 ||
           strcmp(when, "never") == 0 ||
           fail(problem, "--color takes auto, always or never, not '%s'", when);
}

bool arguments_parse(struct arguments *arguments, const struct command *command, int argc,
                     char **argv, struct problem *problem) {
    struct option_row rows[OPTIONS_MAX];
    size_t count = command_options(command, rows);
    struct option longs[OPTIONS_MAX + 1] = {0};
    char letters[2 * OPTIONS_MAX + 3] = "";
    char *letter = stpcpy(letters, command->takes_command ? "+:" : ":");
    for (size_t i = 0; i < count; i++) {
        longs[i] = (struct option){rows[i].name, rows[i].argument ? required_argument : no_argument,
                                   NULL, option_code(rows, i)};
        if (rows[i].letter) {
            *letter++ = rows[i].letter;
            letter = stpcpy(letter, rows[i].argument ? ":" : "");
        }
    }

    size_t capacity = 0;
    opterr = 0;
    for (int code = 0, before = optind;
         (code = getopt_long(argc, argv, letters, longs, NULL)) != -1; before = optind) {
        size_t row = 0;
        while (row < count && option_code(rows, row) != code)
            row++;
        if (row == count)
            return reject_option(code, argv[optind > before ? optind - 1 : optind], command,
                                 problem);
        if (took_option_as_value(&rows[row], argv[optind - 1]))
            return fail(problem, "--%s needs its %s before %s", rows[row].name, rows[row].argument,
                        optarg);
        arguments->options = make_room(arguments->options, &capacity, arguments->option_count,
                                       sizeof *arguments->options);
        arguments->options[arguments->option_count++] =
            (struct given_option){rows[row].name, rows[row].argument ? optarg : NULL};
    }
    arguments->operands = argv + optind;
    arguments->operand_count = (size_t)(argc - optind);
    return check_colour(arguments, problem);
}

static const struct given_option *last_given(const struct arguments *arguments, const char *name) {
    for (size_t i = arguments->option_count; i-- > 0;)
        if (strcmp(arguments->options[i].name, name) == 0)
            return &arguments->options[i];
    return NULL;
}

bool option_given(const struct arguments *arguments, const char *name) {
    return last_given(arguments, name) != NULL;
}

const char *option_value(const struct arguments *arguments, const char *name) {
    const struct given_option *option = last_given(arguments, name);
    return option ? option->value : NULL;
}
