// The text output of a whole run: a table of the processes, then full reports.
#include <inttypes.h>
#include <stdlib.h>

#include "core/command_text.h"
#include "core/grid.h"
#include "core/print.h"
#include "output/collection_line.h"
#include "output/output.h"

enum { PROCESSES_SHOWN = 20 };

static void print_event(struct output *output, const struct run_process *process,
                        const struct gcs_event *event) {
    const struct text_settings *text = output->text;
    if (event->type != GCS_EVENT_COLLECTION)
        return;
    if (text->layout->print_collection && (text->report || text->every_collection))
        text->layout->print_collection(output->destination.file, process->live, event);
    else if (text->every_collection)
        print_collection_line(output->destination.file, process->live, event, text->style);
}

// What `time` would have said. Nothing for a log, which has no command.
static void print_command(FILE *out, const struct gcs_report *command, struct gcs_style style) {
    const struct gcs_figures *figures = &command->total.figures;
    if (!gcs_has(figures, GCS_TOTAL_CPU))
        return;
    char costs[5 * sizeof(struct gcs_string)];
    snprintf(costs, sizeof costs, "%s   %s elapsed   %s cpu   %s max RSS",
             gcs_format_status(command).text,
             gcs_format_field(figures, GCS_TOTAL_ELAPSED, style).text,
             gcs_format_field(figures, GCS_TOTAL_CPU, style).text,
             gcs_format_field(figures, GCS_BYTES_MAX_RSS, style).text);
    char line[GCS_CUT_TEXT_MAX + 1];
    size_t width = gcs_room_beside(0, style);
    gcs_command_line(line, width + 1, command);
    bool fits = gcs_text_width(line) + 3 + gcs_text_width(costs) <= width;
    fprintf(out, "%s%s%s%s%s\n", gcs_bold(style), line, gcs_plain(style), fits ? "   " : "\n  ",
            costs);
}

static void add_process_row(struct gcs_grid *grid, const struct gcs_report *report,
                            struct gcs_style style) {
    static const enum gcs_field fields[] = {GCS_GC_ELAPSED, GCS_GC_ELAPSED_SHARE,
                                            GCS_COLLECTIONS_COUNT, GCS_PAUSES_MAX,
                                            GCS_BYTES_ALLOCATED};
    char pid[24] = "-";
    if (report->pid >= 0)
        snprintf(pid, sizeof pid, "%" PRId64, report->pid);
    gcs_grid_add(grid, pid);
    gcs_grid_add(grid, report->runtime ? report->runtime : "-");
    for (size_t i = 0; i < GCS_COUNT_OF(fields); i++)
        gcs_grid_add(grid, gcs_format_field(&report->total.figures, fields[i], style).text);
    char command[GCS_CUT_TEXT_MAX + 1];
    gcs_grid_add(grid,
                 report->file ? report->file : gcs_command_line(command, sizeof command, report));
}

// Each reason once, however many processes share it.
static void print_unobserved(FILE *out, const struct run_process **sorted, size_t count,
                             struct gcs_style style) {
    enum { REASONS_MAX = 8 };
    const struct gcs_report *shown[REASONS_MAX];
    size_t shown_count = 0;
    for (size_t i = 1; i < count && shown_count < REASONS_MAX; i++) {
        const struct gcs_report *report = sorted[i]->report;
        bool is_new = report->unobserved != NULL;
        for (size_t j = 0; is_new && j < shown_count; j++)
            is_new = strcmp(shown[j]->unobserved, report->unobserved) != 0;
        if (!is_new)
            continue;
        shown[shown_count++] = report;
        char lead[48] = "  Not observed: ";
        if (report->pid >= 0)
            snprintf(lead, sizeof lead, "  %" PRId64 " was not observed: ", report->pid);
        gcs_print_wrapped(out, lead, report->unobserved, style);
    }
}

static void print_table(FILE *out, const struct run_process **sorted, size_t count,
                        const struct text_settings *text) {
    static const struct gcs_column columns[] = {
        {"pid", false, 0}, {"runtime", true, 0},  {"GC time", false, 0},   {"share", false, 0},
        {"GCs", false, 0}, {"longest", false, 0}, {"allocated", false, 0}, {"", true, 0},
    };
    // A pid tells one command from another, but only its whole name tells one log from another.
    struct gcs_grid grid = {.columns = columns,
                            .column_count = GCS_COUNT_OF(columns),
                            .cuts_last = !sorted[0]->report->file};
    size_t shown = text->every_process || count <= PROCESSES_SHOWN ? count : PROCESSES_SHOWN;
    for (size_t i = 0; i < shown; i++)
        add_process_row(&grid, sorted[i]->report, text->style);
    gcs_grid_print(&grid, out, text->style);
    int64_t rest = 0;
    for (size_t i = shown; i < count; i++)
        rest =
            gcs_add(rest, gcs_max(gcs_whole(&sorted[i]->report->total.figures, GCS_GC_ELAPSED), 0));
    if (shown < count)
        fprintf(out, "  and %s more, with %s of GC among them (--all lists every one)\n",
                gcs_format_whole((int64_t)(count - shown)).text,
                gcs_format_duration(rest, text->style).text);
    if (!text->every_process)
        print_unobserved(out, sorted, count, text->style);
}

// Advice that two findings share is given once.
static void print_findings(FILE *out, const struct run_process *process, struct gcs_style style) {
    for (size_t i = 0; i < process->finding_count; i++) {
        const struct finding *finding = &process->findings[i];
        fprintf(out, "%s%s", i == 0 ? "\n" : "", gcs_alert(style));
        gcs_print_wrapped(out, "  ! ", style.unicode ? finding->text : finding->ascii_text, style);
        fputs(gcs_plain(style), out);
        bool is_new = finding->advice != NULL;
        for (size_t j = 0; is_new && j < i; j++)
            is_new = !gcs_text_equal(gcs_text_of(finding->advice),
                                     gcs_text_of(process->findings[j].advice));
        if (is_new)
            gcs_print_wrapped(out, "    -> ", finding->advice, style);
    }
}

static void print_no_collector(FILE *out, const struct gcs_report *command,
                               struct gcs_style style) {
    char reason[1024];
    fprintf(out, "gcstats: no collector found%s%s\n", command->unobserved ? ": " : " so far",
            gcs_printable(reason, sizeof reason, gcs_text_of(command->unobserved)));
    print_command(out, command, style);
}

static void print_default(FILE *out, const struct run_process **sorted, const struct run *run,
                          const struct text_settings *text) {
    const struct gcs_report *command = run->command->report;
    const struct gcs_report *first = sorted[0]->report;
    bool is_the_command = run->count == 1 && (first->exit_code >= 0 || first->signal >= 0);
    if (!is_the_command && gcs_has(&command->total.figures, GCS_TOTAL_CPU)) {
        print_command(out, command, text->style);
        fputc('\n', out);
    }
    if (run->count > 1)
        print_table(out, sorted, run->count, text);
    for (size_t i = 0; i < (text->every_process ? run->count : 1); i++) {
        fputs(run->count > 1 ? "\n" : "", out);
        // The user knows the command by what they typed, not by what a script made of it.
        struct gcs_report shown = *sorted[i]->report;
        if (is_the_command && command->argc > 0) {
            shown.argv = command->argv;
            shown.argc = command->argc;
        }
        gcs_print_report(out, &shown, text->style);
        print_findings(out, sorted[i], text->style);
    }
    for (size_t i = 0; i < command->note_count; i++)
        gcs_print_wrapped(out, "  Note: ", command->notes[i], text->style);
}

// Scripts read these layouts, so nothing is added to one. What it cannot say goes to stderr.
static void print_familiar(FILE *out, const struct run_process **sorted, const struct run *run,
                           const struct text_settings *text) {
    const struct gcs_layout *layout = text->layout;
    size_t shown = text->every_process || layout->print_collection ? run->count : 1;
    for (size_t i = 0; i < shown; i++) {
        const struct gcs_report *report = sorted[i]->report;
        if (layout->print_report) {
            fputs(i > 0 ? "\n" : "", out);
            layout->print_report(out, report, text->style);
        }
        if (report->unobserved || report->lost_events > 0)
            gcs_print_notes(stderr, report, (struct gcs_style){0});
    }
}

static void print_run(struct output *output, const struct run *run) {
    const struct text_settings *text = output->text;
    FILE *out = output->destination.file;
    if (!text->report)
        return;
    if (run->count == 0) {
        print_no_collector(out, run->command->report, text->style);
        return;
    }
    const struct run_process **sorted = run_by_gc_time(run);
    (text->layout == gcs_layouts ? print_default : print_familiar)(out, sorted, run, text);
    free(sorted);
}

const struct output_format text_format = {.event = print_event, .report = print_run};
