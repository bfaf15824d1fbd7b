// A comparison for people: the same table for each subject, as text, Markdown or HTML.
#include <math.h>

#include "core/grid.h"
#include "output/comparison.h"
#include "output/html/template.h"

extern const char compare_html[];

enum { LABEL, FIRST, OTHER, RATIO, INTERVAL, VERDICT, COLUMN_COUNT, CELL_SIZE = 256 };
enum { WIDE_TERMINAL = 92 };

struct row {
    char cells[COLUMN_COUNT][CELL_SIZE];
    struct change change;
};

// A, B, C and so on; past Z, numbers.
static struct gcs_string subject_letter(size_t subject) {
    return subject < 26 ? (struct gcs_string){{(char)('A' + subject)}}
                        : gcs_format_whole((int64_t)subject + 1);
}

static void describe_sample(char *cell, const struct subject *subject, size_t metric,
                            enum gcs_unit unit, struct gcs_style style) {
    const struct sample *sample = &subject->samples[metric];
    double spread = sample->mean > 0 ? sample_deviation(sample) / sample->mean : 0;
    int length =
        snprintf(cell, CELL_SIZE, "%s%s", gcs_accuracy_mark(subject->accuracy[metric], style),
                 sample->count ? gcs_format_unit(sample->mean, unit, style).text : "-");
    if (sample->count > 1)
        snprintf(cell + length, CELL_SIZE - (size_t)length, " %s%5s",
                 style.unicode ? "\xc2\xb1" : "+-", gcs_format_share(spread).text);
}

static struct gcs_string format_ratio(double ratio) {
    return gcs_format_fixed(ratio, ratio < 10 ? 3 : 1);
}

static void describe_verdict(char *cell, struct change change) {
    double share = fabs(change.ratio - 1);
    const char *direction = change.ratio > 1 ? "higher" : "lower";
    if (isnan(change.ratio))
        snprintf(cell, CELL_SIZE, "-");
    else if (isinf(change.ratio) && (isnan(change.low) || change.verdict != VERDICT_SAME))
        snprintf(cell, CELL_SIZE, "up from 0");
    else if (isnan(change.low))
        snprintf(cell, CELL_SIZE, "%+.1f%%", 100 * (change.ratio - 1));
    else if (change.verdict == VERDICT_SAME)
        snprintf(cell, CELL_SIZE, "same");
    else
        snprintf(cell, CELL_SIZE, "%s %s", share < 0.0005 ? "<0.1%" : gcs_format_share(share).text,
                 direction);
}

static struct row make_row(const struct comparison *comparison, size_t subject, size_t metric,
                           struct gcs_style style) {
    const struct compared_metric *compared = &comparison->metrics[metric];
    struct row row = {.change = comparison_change(comparison, subject, metric)};
    snprintf(row.cells[LABEL], CELL_SIZE, "%s",
             compared->label ? compared->label : compared->metric.path);
    describe_sample(row.cells[FIRST], &comparison->subjects[0], metric, compared->metric.unit,
                    style);
    describe_sample(row.cells[OTHER], &comparison->subjects[subject], metric, compared->metric.unit,
                    style);
    snprintf(row.cells[RATIO], CELL_SIZE, "%s", format_ratio(row.change.ratio).text);
    if (!isnan(row.change.low))
        snprintf(row.cells[INTERVAL], CELL_SIZE, "%s to %s", format_ratio(row.change.low).text,
                 format_ratio(row.change.high).text);
    describe_verdict(row.cells[VERDICT], row.change);
    return row;
}

static bool is_tested(const struct comparison *comparison, size_t subject) {
    return comparison->subjects[0].runs > 1 && comparison->subjects[subject].runs > 1;
}

static struct row make_headings(const struct comparison *comparison, size_t subject) {
    struct row row = {.cells = {[FIRST] = "A"}};
    snprintf(row.cells[OTHER], CELL_SIZE, "%s", subject_letter(subject).text);
    snprintf(row.cells[RATIO], CELL_SIZE, "%s/A", subject_letter(subject).text);
    snprintf(row.cells[INTERVAL], CELL_SIZE, "%s",
             is_tested(comparison, subject) ? "95% interval" : "");
    return row;
}

// How one form writes the parts of the table.
struct table_form {
    void (*subject)(FILE *out, const char *letter, const char *name, const char *runs);
    void (*table)(FILE *out, const struct row *rows, size_t count, struct gcs_style style);
    const char *before_remark, *after_remark;
};

static void write_subject(FILE *out, const struct comparison *comparison, size_t index,
                          const struct table_form *form) {
    const struct subject *subject = &comparison->subjects[index];
    char runs[48];
    snprintf(runs, sizeof runs, "%zu run%s%s", subject->runs, subject->runs == 1 ? "" : "s",
             subject->lost_events ? ", with events lost" : "");
    form->subject(out, subject_letter(index).text, subject->name, runs);
}

static void write_tables(FILE *out, const struct comparison *comparison, struct gcs_style style,
                         const struct table_form *form) {
    bool all_tested = true;
    for (size_t subject = 0; subject < comparison->subject_count; subject++)
        write_subject(out, comparison, subject, form);
    for (size_t subject = 1; subject < comparison->subject_count; subject++) {
        struct row rows[COMPARED_METRICS_MAX + 1] = {make_headings(comparison, subject)};
        size_t count = 1;
        for (size_t metric = 0; metric < comparison->metric_count; metric++)
            if (comparison_has(comparison, metric))
                rows[count++] = make_row(comparison, subject, metric, style);
        form->table(out, rows, count, style);
        all_tested &= is_tested(comparison, subject);
    }
    if (!all_tested)
        fprintf(out, "%sWith a single sample, a change may be only noise.%s", form->before_remark,
                form->after_remark);
    if (comparison->interrupted)
        fprintf(out, "%sInterrupted: these are the runs that had finished.%s", form->before_remark,
                form->after_remark);
}

static void text_subject(FILE *out, const char *letter, const char *name, const char *runs) {
    char safe[CELL_SIZE];
    fprintf(out, "%s  %s   (%s)\n", letter, gcs_printable(safe, sizeof safe, gcs_text_of(name)),
            runs);
}

static void text_table(FILE *out, const struct row *rows, size_t count, struct gcs_style style) {
    struct gcs_column columns[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        columns[i] = (struct gcs_column){rows[0].cells[i], i == LABEL || i == VERDICT, 0};
    struct gcs_grid grid = {.columns = columns, .column_count = COLUMN_COUNT};
    for (size_t row = 1; row < count; row++) {
        for (size_t i = 0; i < VERDICT; i++)
            gcs_grid_add(&grid, rows[row].cells[i]);
        // Beside an interval, only a wide terminal has room for what the ratio says already.
        struct change change = rows[row].change;
        bool is_brief = !isnan(change.low) && style.width < WIDE_TERMINAL;
        gcs_grid_add(&grid, is_brief ? verdict_name(change.verdict) : rows[row].cells[VERDICT]);
    }
    fputc('\n', out);
    gcs_grid_print(&grid, out, style);
}

void comparison_write_text(FILE *out, const struct comparison *comparison, struct gcs_style style) {
    write_tables(out, comparison, style,
                 &(struct table_form){text_subject, text_table, "\n  ", "\n"});
}

// Punctuation goes as a character reference, which no Markdown reader takes for markup, a link or a
// mention.
static void markdown_text(FILE *out, const char *text) {
    char safe[4 * CELL_SIZE];
    for (const char *at = gcs_printable(safe, sizeof safe, gcs_text_of(text)); *at; at++)
        if (strchr("\\`*_[]<>|&~$!#@:", *at))
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
}

static void markdown_subject(FILE *out, const char *letter, const char *name, const char *runs) {
    fprintf(out, "- **%s**: <code>", letter);
    markdown_text(out, name);
    fprintf(out, "</code> (%s)\n", runs);
}

static void markdown_table(FILE *out, const struct row *rows, size_t count,
                           struct gcs_style style) {
    (void)style;
    fputc('\n', out);
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            const char *bold = i == VERDICT && rows[row].change.verdict != VERDICT_SAME ? "**" : "";
            fprintf(out, "| %s", bold);
            markdown_text(out, rows[row].cells[i]);
            fprintf(out, "%s ", bold);
        }
        fputs(row == 0 ? "|\n|---|--:|--:|--:|--:|---|\n" : "|\n", out);
    }
}

void comparison_write_markdown(FILE *out, const struct comparison *comparison,
                               struct gcs_style style) {
    (void)style;
    write_tables(out, comparison, (struct gcs_style){.unicode = true},
                 &(struct table_form){markdown_subject, markdown_table, "\n", "\n"});
}

static void html_subject(FILE *out, const char *letter, const char *name, const char *runs) {
    fprintf(out, "<p><b>%s</b> <code>", letter);
    html_write_text(out, name);
    fprintf(out, "</code> (%s)</p>\n", runs);
}

// From 0 at a quarter to 100 at four times.
static double bar_position(double ratio) { return fmin(fmax(50 + 25 * log2(ratio), 1), 99); }

static void html_bar(FILE *out, struct change change) {
    if (isnan(change.ratio))
        return;
    fputs("<svg viewBox='0 0 100 10' preserveAspectRatio='none' aria-hidden='true'>"
          "<rect class='one' x='49.8' width='.4' height='10'/>",
          out);
    if (!isnan(change.low))
        fprintf(out, "<rect class='interval' x='%.1f' y='2' width='%.1f' height='6'/>",
                bar_position(change.low), bar_position(change.high) - bar_position(change.low));
    fprintf(out, "<rect x='%.1f' y='1' width='1.6' height='8'/></svg>",
            bar_position(change.ratio) - 0.8);
}

static void html_table(FILE *out, const struct row *rows, size_t count, struct gcs_style style) {
    (void)style;
    fputs("<section><table>\n", out);
    for (size_t row = 0; row < count; row++) {
        const char *cell = row == 0 ? "th" : "td";
        fprintf(out, "<tr class='%s'>", verdict_name(rows[row].change.verdict));
        for (size_t i = 0; i <= COLUMN_COUNT; i++) {
            fprintf(out, "<%s>", cell);
            if (i < COLUMN_COUNT)
                html_write_text(out, rows[row].cells[i]);
            else if (row > 0)
                html_bar(out, rows[row].change);
            fprintf(out, "</%s>", cell);
        }
        fputs("</tr>\n", out);
    }
    fputs("</table></section>\n", out);
}

void comparison_write_html(FILE *out, const struct comparison *comparison, struct gcs_style style) {
    (void)style;
    const char *rest = html_write_until_slot(out, compare_html);
    write_tables(out, comparison, (struct gcs_style){.unicode = true},
                 &(struct table_form){html_subject, html_table, "<p>", "</p>\n"});
    html_write_until_slot(out, rest);
}

void comparison_print_gate(FILE *out, const struct comparison *comparison, size_t subject,
                           const struct gate *gate, enum gate_outcome outcome) {
    char text[CELL_SIZE];
    fprintf(out, "gcstats: %s %s %s: ", subject_letter(subject).text,
            outcome == GATE_PASSED_ON_A_BOUND ? "passes" : "fails on",
            gcs_printable(text, sizeof text, gcs_text_of(gate->text)));
    struct row row = make_row(comparison, subject, gate->metric, (struct gcs_style){0});
    if (outcome == GATE_CHANGED)
        fprintf(out, "%s against %s, a ratio of %s\n", row.cells[OTHER], row.cells[FIRST],
                row.cells[RATIO]);
    else if (outcome == GATE_PASSED_ON_A_BOUND)
        fprintf(out, "but with %s, which is only a bound\n", row.cells[OTHER]);
    else
        fputs(outcome == GATE_EVENTS_LOST ? "events were lost, so the figures prove nothing\n"
                                          : "that figure was not measured on both sides\n",
              out);
}
