#include <stdlib.h>

#include "analysis/invocation.h"
#include "core/command_text.h"
#include "core/grid.h"
#include "output/tuning.h"
#include "system/memory.h"

// Unlike the command in a report's heading, this is for pasting, so it has to be exact.
static void print_shell_word(FILE *out, const char *word) {
    size_t size = 4 * strlen(word) + 4;
    char *safe = allocate(size, 1);
    bool is_printable = strcmp(gcs_printable(safe, size, gcs_text_of(word)), word) == 0;
    free(safe);
    if (gcs_is_plain_word(word)) {
        fputs(word, out);
        return;
    }
    fputs(is_printable ? "'" : "$'", out);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++)
        if (is_printable && *at == '\'')
            fputs("'\\''", out);
        else if (!is_printable && (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\'))
            fprintf(out, "\\x%02x", *at);
        else
            fputc(*at, out);
    fputc('\'', out);
}

static void print_invocation(FILE *out, const struct invocation *invocation, size_t first_word) {
    const char *gap = "";
    for (char *const *variable = invocation->variables; *variable; variable++, gap = " ") {
        const char *value = strchr(*variable, '=') + 1;
        fprintf(out, "%s%.*s", gap, (int)(value - *variable), *variable);
        print_shell_word(out, value);
    }
    for (char *const *word = invocation->argv + first_word; *word; word++, gap = " ") {
        fputs(gap, out);
        print_shell_word(out, *word);
    }
}

char *describe_candidate(const struct tuning *tuning, const struct candidate *candidate) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = must_have(open_memstream(&text, &size));
    struct invocation invocation;
    invocation_init(&invocation, tuning, candidate, (char *[]){"", NULL});
    print_invocation(out, &invocation, 1);
    invocation_free(&invocation);
    fputs(candidate == tuning->candidates ? "default" : "", out);
    fclose(out);
    return must_have(text);
}

static int least_memory_first(const void *left, const void *right) {
    double a = candidate_figure(*(const struct candidate *const *)left, GOAL_MEMORY);
    double b = candidate_figure(*(const struct candidate *const *)right, GOAL_MEMORY);
    return (a > b) - (a < b);
}

static struct gcs_string format_goal(double figure, enum goal goal, struct gcs_style style) {
    return gcs_format_unit(figure, gcs_fields[goal_fields[goal]].unit, style);
}

static void print_trade_off(FILE *out, const struct tuning *tuning, struct gcs_style style) {
    static const struct gcs_column columns[] = {{"", true, 0},
                                                {"time", false, 0},
                                                {"longest pause", false, 0},
                                                {"max RSS", false, 0},
                                                {"", true, 0}};
    const struct candidate *shown[CANDIDATES_MAX];
    size_t count = 0;
    for (size_t i = 0; i < tuning->candidate_count; i++) {
        const struct candidate *candidate = &tuning->candidates[i];
        if (candidate->runs > 0 && candidate->fate == FATE_KEPT &&
            (i == 0 || candidate == tuning->best || is_on_frontier(tuning, candidate)))
            shown[count++] = candidate;
    }
    qsort(shown, count, sizeof(struct candidate *), least_memory_first);
    struct gcs_grid grid = {.columns = columns, .column_count = GCS_COUNT_OF(columns)};
    for (size_t i = 0; i < count; i++) {
        gcs_grid_add(&grid,
                     shown[i] == tuning->best && tuning->conclusion == TUNING_WINNER ? "best" : "");
        for (enum goal goal = 0; goal < GOAL_COUNT; goal++) {
            double figure = candidate_figure(shown[i], goal);
            gcs_grid_add(&grid, figure > 0 ? format_goal(figure, goal, style).text : "-");
        }
        char *settings = describe_candidate(tuning, shown[i]);
        gcs_grid_add(&grid, settings);
        free(settings);
    }
    gcs_grid_print(&grid, out, style);
}

static void print_search(FILE *out, const struct tuning *tuning, struct gcs_style style) {
    static const char *const fates[] = {
        [FATE_FAILED] = "failed", [FATE_TOO_SLOW] = "too slow", [FATE_TOO_LARGE] = "over the cap"};
    static const char *const aims[GOAL_COUNT] = {"least time", "shortest pauses", "least memory"};
    fprintf(out, "%s%s%s: %zu setting%s tried for the %s, with max RSS capped at %s\n\n",
            gcs_bold(style), tuning->runtime->title, gcs_plain(style), tuning->candidate_count - 1,
            tuning->candidate_count == 2 ? "" : "s", aims[tuning->goal],
            gcs_format_size(tuning->memory_cap).text);
    print_trade_off(out, tuning, style);
    bool any = false;
    for (enum fate fate = FATE_FAILED; fate <= FATE_TOO_LARGE; fate++) {
        size_t count = 0;
        for (size_t i = 1; i < tuning->candidate_count; i++)
            count += tuning->candidates[i].fate == fate;
        if (count > 0)
            fprintf(out, "%s%zu %s", any ? ", " : "\n  Dropped: ", count, fates[fate]);
        any |= count > 0;
    }
    fputs(any ? ".\n\n" : "\n", out);
}

static void print_winner(FILE *out, const struct tuning *tuning, char *const *command,
                         struct gcs_style style) {
    static const struct gcs_column columns[] = {{"", true, 0},
                                                {"default", false, 0},
                                                {"best", false, 0},
                                                {"ratio", false, 0},
                                                {"95% interval", false, 0}};
    static const char *const labels[GOAL_COUNT] = {"time", "longest pause", "max RSS"};
    fprintf(out, "Confirmed by %zu fresh runs of each, in turns:\n\n",
            tuning->confirmation[0][0].count);
    struct gcs_grid grid = {.columns = columns, .column_count = GCS_COUNT_OF(columns)};
    for (enum goal goal = 0; goal < GOAL_COUNT; goal++) {
        struct change change = tuning_change(tuning, goal);
        char interval[160];
        snprintf(interval, sizeof interval, "%s to %s", gcs_format_fixed(change.low, 2).text,
                 gcs_format_fixed(change.high, 2).text);
        gcs_grid_add(&grid, labels[goal]);
        gcs_grid_add(&grid, format_goal(tuning->confirmation[0][goal].mean, goal, style).text);
        gcs_grid_add(&grid, format_goal(tuning->confirmation[1][goal].mean, goal, style).text);
        gcs_grid_add(&grid, gcs_format_fixed(change.ratio, 2).text);
        gcs_grid_add(&grid, interval);
    }
    gcs_grid_print(&grid, out, style);
    struct invocation invocation;
    invocation_init(&invocation, tuning, tuning->best, command);
    fprintf(out, "\n%s", gcs_bold(style));
    print_invocation(out, &invocation, 0);
    fprintf(out, "%s\n", gcs_plain(style));
    invocation_free(&invocation);
}

static void print_no_settings(FILE *out, const struct tuning *tuning) {
    const struct runtime *runtime = tuning->runtime;
    if (runtime && runtime->settings)
        fprintf(out,
                "%s takes its settings as arguments, so tune the program itself, not a script.\n",
                runtime->title);
    else
        fprintf(out, "%s has no heap setting that can be changed from outside.\n",
                runtime ? runtime->title : "This runtime");
}

void tuning_write_text(FILE *out, const struct tuning *tuning, char *const *command,
                       struct gcs_style style) {
    if (tuning->candidate_count > 1)
        print_search(out, tuning, style);
    const struct candidate *own = tuning->candidates;
    switch (tuning->conclusion) {
    case TUNING_WINNER:
        print_winner(out, tuning, command, style);
        break;
    case TUNING_UNFINISHED:
        fputs("Interrupted before anything was confirmed.\n", out);
        break;
    case TUNING_NO_COLLECTOR:
        fputs("No collector was observed, so there is nothing to tune.\n", out);
        break;
    case TUNING_NO_SETTINGS:
        print_no_settings(out, tuning);
        break;
    case TUNING_NOTHING_TO_GAIN:
        fputs("The program spends next to no time in GC: keep the default.\n", out);
        break;
    case TUNING_OUT_OF_TIME:
        fprintf(
            out,
            "One run takes %s, so nothing could be tried and confirmed. Allow more with --time.\n",
            format_goal(candidate_figure(own, GOAL_TIME), GOAL_TIME, style).text);
        break;
    case TUNING_NO_WINNER:
        fputs(candidate_figure(own, GOAL_MEMORY) > (double)tuning->memory_cap
                  ? "No setting stays under the cap, and nor does the default.\n"
                  : "Nothing wins beyond the noise: keep the default.\n",
              out);
        break;
    }
}
