// Descriptions of gcstats, written to stdout from its own tables.
#ifndef PACKAGING_DESCRIBE_H
#define PACKAGING_DESCRIBE_H

#include <stdio.h>

#include "cli/arguments.h"
#include "core/field.h"
#include "core/text.h"

struct options {
    struct option_row rows[OPTIONS_MAX];
    size_t count;
};

static inline struct options options_of(const struct command *command) {
    struct options options;
    options.count = command_options(command, options.rows);
    return options;
}

// Puts a backslash before each of the `special` characters, and `quote` for an apostrophe.
static inline void print_escaped(const char *text, const char *special, const char *quote) {
    for (; *text; text++)
        if (*text == '\'')
            fputs(quote, stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

// Completions.
void write_bash(void);
void write_zsh(void);
void write_fish(void);

// As scdoc.
void write_manual(const struct command *command);
// As Markdown.
void write_figures(void);

#endif
