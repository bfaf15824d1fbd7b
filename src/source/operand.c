#include "source/operand.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/command_text.h"
#include "source/program.h"
#include "system/memory.h"

static bool is_on_path(const char *name) {
    char *program = strchr(name, '/') ? NULL : program_find(name);
    bool found = program != NULL;
    free(program);
    return found;
}

// One word such as base.json is a mistyped file, and not something for the shell to find.
static bool looks_like_path(const char *text) {
    return gcs_is_plain_word(text) && !strchr(text, '=') && strpbrk(text, "./");
}

bool operand_is_saved(const char *text) {
    struct stat status;
    if (strcmp(text, "-") == 0)
        return true;
    if (stat(text, &status) != 0)
        return looks_like_path(text) && !is_on_path(text);
    // A folder may share its name with a command, as `test` often does.
    return !(S_ISDIR(status.st_mode) && is_on_path(text)) && !is_program(text);
}

// A pipe can be read only once, so it is copied into memory. Returns a descriptor, or -1.
static int open_rereadable(const char *path, bool *is_copy) {
    bool is_stdin = strcmp(path, "-") == 0;
    int file = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    *is_copy = file >= 0 && (is_stdin || lseek(file, 0, SEEK_CUR) < 0);
    if (!*is_copy)
        return file;
    int copy = memfd_create("operand", MFD_CLOEXEC);
    ssize_t length = 0;
    for (char block[1 << 16]; (length = read(file, block, sizeof block)) > 0;)
        if (write(copy, block, (size_t)length) != length)
            break;
    close(file);
    if (length == 0)
        return copy;
    close(copy);
    return -1;
}

// Where the JSON starts, if the file is a report. Otherwise -1.
static off_t find_report(int file) {
    char start[256] = "";
    if (pread(file, start, sizeof start - 1, 0) <= 0)
        return -1;
    const char *brace = start + strspn(start, "\xef\xbb\xbf \t\r\n");
    // Sorting the keys, as `jq -S` does, puts "command" first.
    bool is_report = *brace == '{' && (strstr(brace, "\"schema\"") || strstr(brace, "\"command\""));
    return is_report ? brace - start : -1;
}

static json_t *parse_report(int file, off_t start, const char *path, struct problem *problem) {
    lseek(file, start, SEEK_SET);
    FILE *stream = must_have(fdopen(dup(file), "r"));
    json_error_t error;
    json_t *report = json_loadf(stream, 0, &error);
    fclose(stream);
    if (!report)
        fail(problem, "%s: damaged JSON at line %d: %s", path, error.line, error.text);
    else if (json_integer_value(json_object_get(report, "schema")) > GCS_JSON_SCHEMA)
        fail(problem, "%s: this report is from a later version of gcstats", path);
    else if (!json_is_array(json_object_get(report, "processes")))
        fail(problem, "%s: this JSON is not a report of gcstats", path);
    else
        return report;
    json_decref(report);
    return NULL;
}

json_t *operand_load(struct trials *trials, const char *path, struct problem *problem) {
    bool is_copy = false;
    int file = open_rereadable(path, &is_copy);
    if (file < 0) {
        fail(problem, "%s: %s", path, strerror(errno));
        return NULL;
    }
    json_t *report = NULL;
    off_t start = find_report(file);
    if (start >= 0) {
        report = parse_report(file, start, path, problem);
    } else {
        char *operands[] = {is_copy ? format_text("/proc/%ld/fd/%d", (long)getpid(), file)
                                    : must_have(strdup(path)),
                            NULL};
        struct trial trial = {.subcommand = "read", .operands = operands};
        if (trial_run(trials, &trial, &report) == TRIAL_FAILED)
            fail(problem, "cannot compare %s", path);
        free(operands[0]);
    }
    close(file);
    return report;
}

void command_line_parse(struct command_line *line, const char *text) {
    *line = (struct command_line){.through_shell = {"sh", "-c", (char *)text, NULL}};
    line->argv = line->through_shell;
    // Variables and patterns are left to the shell too, which expands them afresh for each run.
    if (strpbrk(text, "$*?[#") || wordexp(text, &line->words, WRDE_NOCMD) != 0) {
        line->words = (wordexp_t){0};
        return;
    }
    const char *first = line->words.we_wordv[0];
    char *program = first && !strchr(first, '=') ? program_find(first) : NULL;
    if (program)
        line->argv = line->words.we_wordv;
    free(program);
}

void command_line_free(struct command_line *line) { wordfree(&line->words); }
