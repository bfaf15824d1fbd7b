#include "core/print.h"

#include <inttypes.h>

#include "core/command_text.h"
#include "core/grid.h"

enum { NUMBER_COLUMN = 17, CAUSES_SHOWN = 6, THREADS_SHOWN = 32, BARS_MIN = 6, BARS_MAX = 12 };

// Returns the width of what it printed.
static size_t print_if_known(FILE *out, const char *before, const char *text, const char *after) {
    char safe[GCS_CUT_TEXT_MAX + 1];
    if (!text || !text[0])
        return 0;
    fprintf(out, "%s%s%s", before, gcs_printable(safe, sizeof safe, gcs_text_of(text)), after);
    return strlen(before) + gcs_text_width(safe) + strlen(after);
}

static void print_heading(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    static const char gap[] = "   ";
    struct gcs_string status = gcs_format_status(report);
    struct gcs_string pid = {""};
    if (report->pid >= 0)
        snprintf(pid.text, sizeof pid.text, "pid %" PRId64, report->pid);
    size_t used = 3 * strlen(gap) + strlen(pid.text) + strlen(status.text);
    fputs(gcs_bold(style), out);
    used += print_if_known(out, "", report->runtime ? report->runtime : "process", "");
    used += print_if_known(out, " ", report->version, "");
    used += print_if_known(out, " (", report->collector, ")");
    fputs(gcs_plain(style), out);
    char command[GCS_CUT_TEXT_MAX + 1];
    gcs_command_line(command, gcs_room_beside(used, style) + 1, report);
    print_if_known(out, gap, report->file ? report->file : command, "");
    fputs(gcs_dim(style), out);
    print_if_known(out, gap, pid.text, "");
    if (report->signal >= 0 || report->exit_code > 0)
        fprintf(out, "%s%s", gcs_plain(style), gcs_alert(style));
    print_if_known(out, gap, status.text, "");
    fprintf(out, "%s\n", gcs_plain(style));
}

static void print_amount(FILE *out, const char *number, const char *label, const char *aside,
                         struct gcs_style style) {
    int padding = NUMBER_COLUMN - (int)gcs_text_width(number);
    fprintf(out, "%*s%s %s", padding > 0 ? padding : 0, "", number, label);
    if (aside[0]) {
        int gap = 32 - (int)gcs_text_width(label);
        fprintf(out, "%*s%s%s%s", gap > 2 ? gap : 2, "", gcs_dim(style), aside, gcs_plain(style));
    }
    fputc('\n', out);
}

static void print_amounts(FILE *out, const struct gcs_figures *figures, struct gcs_style style) {
    static const struct {
        enum gcs_field field;
        const char *label;
    } rows[] = {
        {GCS_BYTES_ALLOCATED, "bytes allocated in the heap"},
        {GCS_BYTES_ALLOCATED_MINOR, "bytes in the minor heap"},
        {GCS_BYTES_ALLOCATED_MAJOR, "bytes in the major heap"},
        {GCS_BYTES_MALLOC, "bytes allocated outside it"},
        {GCS_BYTES_COLLECTED, "bytes collected by GC"},
        {GCS_BYTES_COPIED, "bytes copied during GC"},
        {GCS_BYTES_PROMOTED, "bytes promoted"},
        {GCS_BYTES_MAX_HEAP, "bytes max heap size"},
        {GCS_BYTES_MAX_LIVE, "bytes max live"},
        {GCS_BYTES_MAX_SLOP, "bytes max slop"},
        {GCS_BYTES_MAX_STACK, "bytes max stack size"},
        {GCS_BYTES_PEAK_MEMORY, "bytes peak total memory use"},
        {GCS_BYTES_MAX_RSS, "bytes max resident set"},
    };
    const char *gap = "\n";
    for (size_t i = 0; i < GCS_COUNT_OF(rows); i++) {
        enum gcs_field field = rows[i].field;
        int64_t bytes = gcs_whole(figures, field);
        if (bytes < 0)
            continue;
        char aside[160] = "";
        if (field == GCS_BYTES_PROMOTED && gcs_has(figures, GCS_PROMOTED_SHARE))
            snprintf(aside, sizeof aside, "%8s   %s of allocated", gcs_format_size(bytes).text,
                     gcs_format_field(figures, GCS_PROMOTED_SHARE, style).text);
        else if (bytes >= 1000)
            snprintf(aside, sizeof aside, "%8s", gcs_format_size(bytes).text);
        fputs(gap, out);
        gap = "";
        print_amount(
            out, gcs_format_marked(gcs_format_whole(bytes), figures->accuracy[field], style).text,
            rows[i].label, aside, style);
    }
}

static void print_counters(FILE *out, const struct gcs_statistics *statistics,
                           struct gcs_style style) {
    for (size_t i = 0; i < statistics->counter_count; i++) {
        const struct gcs_count *counter = &statistics->counters[i];
        enum gcs_unit unit = gcs_counter_unit(counter->name);
        struct gcs_text name = gcs_text_of(counter->name);
        name.length -= unit == GCS_NANOSECONDS ? strlen(GCS_TIME_SUFFIX) : 0;
        char label[256];
        gcs_printable(label, sizeof label, name);
        for (char *at = label; (at = strchr(at, '_')) != NULL;)
            *at = ' ';
        fputs(i == 0 ? "\n" : "", out);
        struct gcs_string amount = unit == GCS_NANOSECONDS
                                       ? gcs_format_duration(counter->count, style)
                                       : gcs_format_whole(counter->count);
        print_amount(out, amount.text, label, "", style);
    }
}

static void add_duration_cell(struct gcs_grid *grid, int64_t nanoseconds,
                              enum gcs_accuracy accuracy, struct gcs_style style) {
    gcs_grid_add(grid,
                 gcs_format_marked(gcs_format_duration(nanoseconds, style), accuracy, style).text);
}

static void print_kinds(FILE *out, const struct gcs_statistics *statistics,
                        struct gcs_style style) {
    static const struct gcs_column columns[] = {
        {"", true, 6},         {"collections", false, 0}, {"pauses", false, 0}, {"cpu", false, 8},
        {"elapsed", false, 8}, {"longest", false, 8},     {"copied", false, 8},
    };
    const uint8_t *accuracy = statistics->figures.accuracy;
    bool pauses_differ = false;
    for (size_t i = 0; i < statistics->kind_count; i++) {
        const struct gcs_kind_totals *kind = &statistics->kinds[i].totals;
        pauses_differ |= kind->pauses > 0 && kind->pauses != kind->count;
    }
    struct gcs_grid grid = {.columns = columns, .column_count = GCS_COUNT_OF(columns)};
    for (size_t i = 0; i < statistics->kind_count; i++) {
        const struct gcs_kind_totals *kind = &statistics->kinds[i].totals;
        if (kind->count == 0 && kind->pauses == 0)
            continue;
        gcs_grid_add(&grid, statistics->kinds[i].name);
        gcs_grid_add(&grid, gcs_format_marked(gcs_format_whole(kind->count),
                                              accuracy[GCS_COLLECTIONS_COUNT], style)
                                .text);
        gcs_grid_add(&grid,
                     pauses_differ && kind->pauses > 0 ? gcs_format_whole(kind->pauses).text : "-");
        add_duration_cell(&grid, kind->cpu, accuracy[GCS_GC_CPU], style);
        add_duration_cell(&grid, kind->elapsed, accuracy[GCS_GC_ELAPSED], style);
        add_duration_cell(&grid, kind->longest, accuracy[GCS_PAUSES_MAX], style);
        gcs_grid_add(&grid, gcs_format_marked(gcs_format_size(kind->bytes),
                                              accuracy[GCS_BYTES_COPIED], style)
                                .text);
    }
    fputc('\n', out);
    if (grid.cell_count > 0)
        gcs_grid_print(&grid, out, style);
    else if (gcs_whole(&statistics->figures, GCS_COLLECTIONS_COUNT) == 0 &&
             accuracy[GCS_COLLECTIONS_COUNT] == GCS_EXACT)
        fputs("  no collections\n", out);
    else
        fprintf(out, "  %s collections\n",
                gcs_format_field(&statistics->figures, GCS_COLLECTIONS_COUNT, style).text);
}

static void add_field_item(struct gcs_items *line, const char *name,
                           const struct gcs_figures *figures, enum gcs_field field) {
    if (gcs_has(figures, field))
        gcs_items_add(line, name, gcs_format_field(figures, field, line->style).text);
}

// Roughly 256 times the base-2 logarithm, which is enough to place a bar.
static int64_t rough_logarithm(int64_t value) {
    int64_t result = 0;
    double rest = (double)gcs_max(value, 1);
    for (; rest >= 2; result += 256)
        rest /= 2;
    return result + (int64_t)((rest - 1) * 256);
}

// The pauses from shortest to longest, on a logarithmic axis.
static void add_sparkline(struct gcs_items *line, const struct gcs_distribution *pauses) {
    int64_t low = rough_logarithm(pauses->moments.min);
    int64_t range = rough_logarithm(pauses->moments.max) - low + 1;
    int64_t count = gcs_min(gcs_max((int64_t)gcs_items_room(line), BARS_MIN), BARS_MAX);
    int64_t bars[BARS_MAX] = {0};
    int64_t tallest = 1;
    for (size_t i = 0; i < pauses->length; i++) {
        int64_t *bar = &bars[(rough_logarithm(pauses->buckets[i].value) - low) * count / range];
        *bar += pauses->buckets[i].count;
        tallest = gcs_max(tallest, *bar);
    }
    char text[3 * BARS_MAX + 1] = "";
    char *at = text;
    for (int64_t i = 0; i < count; i++)
        at = stpcpy(at, bars[i] ? gcs_bar((double)bars[i] / (double)tallest, line->style) : " ");
    while (at > text && at[-1] == ' ')
        *--at = '\0';
    gcs_items_add(line, text, "");
}

static void print_pauses_and_causes(FILE *out, const struct gcs_statistics *statistics,
                                    struct gcs_style style) {
    const struct gcs_figures *figures = &statistics->figures;
    int64_t pauses = statistics->pauses.moments.count;
    if (gcs_whole(figures, GCS_COLLECTIONS_COUNT) <= 0 && pauses == 0)
        return;
    if (gcs_has(figures, GCS_PAUSES_MAX) || statistics->cause_count > 0)
        fputc('\n', out);
    struct gcs_items line = {out, "pauses", style, 0};
    // A percentile is shown once there are enough pauses for it to differ from the longest.
    if (pauses >= 2)
        add_field_item(&line, "p50", figures, GCS_PAUSES_P50);
    if (pauses >= 10)
        add_field_item(&line, "p90", figures, GCS_PAUSES_P90);
    if (pauses >= 100)
        add_field_item(&line, "p99", figures, GCS_PAUSES_P99);
    add_field_item(&line, "max", figures, GCS_PAUSES_MAX);
    if (style.unicode && pauses >= 10 && statistics->pauses.length > 1)
        add_sparkline(&line, &statistics->pauses);

    gcs_items_end(&line, "causes");
    int64_t others = 0;
    for (size_t i = 0; i < statistics->cause_count; i++) {
        const struct gcs_count *cause = &statistics->causes[i];
        char name[256];
        if (i < CAUSES_SHOWN)
            gcs_items_add(&line, gcs_format_whole(cause->count).text,
                          gcs_printable(name, sizeof name, gcs_text_of(cause->name)));
        else
            others = gcs_add(others, cause->count);
    }
    if (others > 0)
        gcs_items_add(&line, gcs_format_whole(others).text, "others");

    gcs_items_end(&line, "including");
    if (gcs_whole(figures, GCS_COLLECTIONS_FORCED) > 0)
        gcs_items_add(&line, gcs_format_field(figures, GCS_COLLECTIONS_FORCED, style).text,
                      "forced");
    if (gcs_whole(figures, GCS_COLLECTIONS_COMPACTIONS) > 0)
        gcs_items_add(&line, gcs_format_field(figures, GCS_COLLECTIONS_COMPACTIONS, style).text,
                      "compacting");

    gcs_items_end(&line, "concurrent");
    add_field_item(&line, "cpu", figures, GCS_CONCURRENT_CPU);
    add_field_item(&line, "elapsed", figures, GCS_CONCURRENT_ELAPSED);
    gcs_items_end(&line, "stalls");
    add_field_item(&line, "count", figures, GCS_STALLS_COUNT);
    add_field_item(&line, "total", figures, GCS_STALLS_TOTAL);
    add_field_item(&line, "max", figures, GCS_STALLS_MAX);
    gcs_items_end(&line, "safepoints");
    add_field_item(&line, "count", figures, GCS_SAFEPOINTS_COUNT);
    add_field_item(&line, "total", figures, GCS_SAFEPOINTS_TOTAL);
    add_field_item(&line, "to reach them", figures, GCS_SAFEPOINTS_REACHING);
    gcs_items_end(&line, NULL);
}

static void print_threads(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    static const struct gcs_column columns[] = {
        {"thread", true, 6},    {"collections", false, 0}, {"pauses", false, 0},
        {"paused", false, 8},   {"of its life", false, 0}, {"allocated", false, 0},
        {"promoted", false, 0},
    };
    static const enum gcs_field fields[] = {GCS_COLLECTIONS_COUNT, GCS_PAUSES_COUNT,
                                            GCS_GC_ELAPSED,        GCS_GC_ELAPSED_SHARE,
                                            GCS_BYTES_ALLOCATED,   GCS_BYTES_PROMOTED};
    if (report->thread_count < 2)
        return;
    struct gcs_grid grid = {.columns = columns, .column_count = GCS_COUNT_OF(columns)};
    for (size_t i = 0; i < report->thread_count && i < THREADS_SHOWN; i++) {
        char id[24];
        snprintf(id, sizeof id, "%" PRId64, report->threads[i].thread);
        gcs_grid_add(&grid, id);
        for (size_t j = 0; j < GCS_COUNT_OF(fields); j++)
            gcs_grid_add(&grid,
                         gcs_format_field(&report->threads[i].figures, fields[j], style).text);
    }
    fputc('\n', out);
    gcs_grid_print(&grid, out, style);
    if (report->thread_count > THREADS_SHOWN)
        fprintf(out, "  and %zu more threads, listed in the JSON\n",
                report->thread_count - THREADS_SHOWN);
}

static void describe_gc_shares(char *text, size_t size, const struct gcs_figures *figures,
                               struct gcs_style style) {
    bool cpu = gcs_has(figures, GCS_GC_CPU_SHARE);
    bool elapsed = gcs_has(figures, GCS_GC_ELAPSED_SHARE);
    snprintf(text, size, "%s%s%s%s%s%s",
             cpu ? gcs_format_field(figures, GCS_GC_CPU_SHARE, style).text : "",
             cpu ? " of cpu" : "", cpu && elapsed ? ", " : "",
             elapsed ? gcs_format_field(figures, GCS_GC_ELAPSED_SHARE, style).text : "",
             elapsed ? " of elapsed" : "",
             (cpu || elapsed) && gcs_init_is_long(figures) ? " after INIT" : "");
}

static void print_times(FILE *out, const struct gcs_figures *figures, struct gcs_style style) {
    static const struct gcs_column columns[] = {
        {"", true, 6}, {"cpu", false, 11}, {"elapsed", false, 8}, {"", true, 0}};
    static const struct {
        const char *name;
        enum gcs_field cpu, elapsed;
    } rows[] = {{"INIT", GCS_INIT_CPU, GCS_INIT_ELAPSED},
                {"MUT", GCS_MUT_CPU, GCS_MUT_ELAPSED},
                {"GC", GCS_GC_CPU, GCS_GC_ELAPSED},
                {"EXIT", GCS_EXIT_CPU, GCS_EXIT_ELAPSED},
                {"TOTAL", GCS_TOTAL_CPU, GCS_TOTAL_ELAPSED}};
    struct gcs_grid grid = {.columns = columns, .column_count = GCS_COUNT_OF(columns)};
    for (size_t i = 0; i < GCS_COUNT_OF(rows); i++) {
        if (!gcs_has(figures, rows[i].cpu) && !gcs_has(figures, rows[i].elapsed))
            continue;
        char shares[192] = "";
        if (rows[i].cpu == GCS_GC_CPU)
            describe_gc_shares(shares, sizeof shares, figures, style);
        gcs_grid_add(&grid, rows[i].name);
        gcs_grid_add(&grid, gcs_format_field(figures, rows[i].cpu, style).text);
        gcs_grid_add(&grid, gcs_format_field(figures, rows[i].elapsed, style).text);
        gcs_grid_add(&grid, shares);
    }
    fputs(grid.cell_count > 0 ? "\n" : "", out);
    gcs_grid_print(&grid, out, style);
}

static void print_rates(FILE *out, const struct gcs_figures *figures, struct gcs_style style) {
    bool rate = gcs_has(figures, GCS_ALLOCATION_RATE);
    bool productivity = gcs_has(figures, GCS_PRODUCTIVITY);
    if (!rate && !productivity)
        return;
    fputc('\n', out);
    if (rate) {
        struct gcs_string size =
            gcs_format_unit(gcs_real(figures, GCS_ALLOCATION_RATE), GCS_BYTES, style);
        // What INIT allocated is in the rate too, and can be most of it.
        bool is_inflated = gcs_whole(figures, GCS_INIT_CPU) > gcs_whole(figures, GCS_MUT_CPU) &&
                           gcs_has(figures, GCS_MUT_CPU);
        enum gcs_accuracy accuracy = gcs_accuracy_combine(
            figures->accuracy[GCS_ALLOCATION_RATE], is_inflated ? GCS_UPPER_BOUND : GCS_EXACT);
        fprintf(out, "  Alloc rate %s per MUT second%s",
                gcs_format_marked(size, accuracy, style).text, productivity ? "  " : "");
    }
    if (productivity)
        fprintf(out, "  Productivity %s", gcs_format_field(figures, GCS_PRODUCTIVITY, style).text);
    fputc('\n', out);
}

void gcs_print_notes(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    // A saved log seldom holds the end of its run, so that is not worth a warning.
    bool cut_short = !report->finished && !report->unobserved && !report->file;
    if (!cut_short && !report->unobserved && report->lost_events == 0 && report->note_count == 0)
        return;
    fprintf(out, "\n%s", gcs_alert(style));
    if (report->unobserved)
        gcs_print_wrapped(out, "  Not observed: ", report->unobserved, style);
    if (cut_short)
        fputs("  Incomplete: the runtime's end was not seen; figures run to the last event.\n",
              out);
    if (report->lost_events > 0)
        fprintf(out, "  Incomplete: events were lost (%s), so totals are lower bounds.\n",
                gcs_format_whole(report->lost_events).text);
    fprintf(out, "%s%s", gcs_plain(style), gcs_dim(style));
    for (size_t i = 0; i < report->note_count; i++)
        gcs_print_wrapped(out, "  Note: ", report->notes[i], style);
    fputs(gcs_plain(style), out);
}

void gcs_print_report(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    print_heading(out, report, style);
    print_amounts(out, &report->total.figures, style);
    print_counters(out, &report->total, style);
    if (!report->unobserved) {
        print_kinds(out, &report->total, style);
        print_pauses_and_causes(out, &report->total, style);
        print_threads(out, report, style);
    }
    print_times(out, &report->total.figures, style);
    print_rates(out, &report->total.figures, style);
    gcs_print_notes(out, report, style);
}
