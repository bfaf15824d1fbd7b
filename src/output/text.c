// The text output of a whole run: a table of the processes, then full reports.
#include <inttypes.h>
#include <stdlib.h>

#include "core/command_text.h"
#include "core/grid.h"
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
    char line[48];
    fprintf(out, "%s%s%s   %s   %s elapsed   %s cpu   %s max RSS\n", gcs_bold(style),
            gcs_command_line(line, sizeof line, command), gcs_plain(style),
            gcs_format_status(command).text,
            gcs_format_field(figures, GCS_TOTAL_ELAPSED, style).text,
            gcs_format_field(figures, GCS_TOTAL_CPU, style).text,
            gcs_format_field(figures, GCS_BYTES_MAX_RSS, style).text);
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
    char command[36];
    gcs_grid_add(grid,
                 report->file ? report->file : gcs_command_line(command, sizeof command, report));
}

// Each reason once, however many processes share it.
static void print_unobserved(FILE *out, const struct run_process **sorted, size_t count) {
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
        gcs_print_wrapped(out, lead, report->unobserved);
    }
}

static void print_table(FILE *out, const struct run_process **sorted, size_t count,
                        const struct text_settings *text) {
    static const struct gcs_column columns[] = {
        {"pid", false, 0}, {"runtime", true, 0},  {"GC time", false, 0},   {"share", false, 0},
        {"GCs", false, 0}, {"longest", false, 0}, {"allocated", false, 0}, {"", true, 0},
    };
    struct gcs_grid grid = {.columns = columns, .column_count = GCS_COUNT_OF(columns)};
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
        print_unobserved(out, sorted, count);
}

// Advice that two findings share is given once.
static void print_findings(FILE *out, const struct run_process *process, struct gcs_style style) {
    for (size_t i = 0; i < process->finding_count; i++) {
        const struct finding *finding = &process->findings[i];
        fprintf(out, "%s%s", i == 0 ? "\n" : "", gcs_alert(style));
        gcs_print_wrapped(out, "  ! ", finding->text);
        fputs(gcs_plain(style), out);
        bool is_new = finding->advice != NULL;
        for (size_t j = 0; is_new && j < i; j++)
            is_new = !gcs_text_equal(gcs_text_of(finding->advice),
                                     gcs_text_of(process->findings[j].advice));
        if (is_new)
            gcs_print_wrapped(out, "    -> ", finding->advice);
    }
}

static void print_run(struct output *output, const struct run *run) {
    const struct text_settings *text = output->text;
    const struct gcs_report *command = run->command->report;
    FILE *out = output->destination.file;
    if (!text->report)
        return;
    if (run->count == 0) {
        fprintf(out, "gcstats: no collector found%s%s\n", command->unobserved ? ": " : " so far",
                command->unobserved ? command->unobserved : "");
        print_command(out, command, text->style);
        return;
    }
    const struct run_process **sorted = run_by_gc_time(run);
    // Scripts read the other layouts, so nothing is added to those.
    bool is_default = text->layout == gcs_layouts;
    const struct gcs_report *first = sorted[0]->report;
    bool is_the_command = run->count == 1 && (first->exit_code >= 0 || first->signal >= 0);
    if (is_default && !is_the_command && gcs_has(&command->total.figures, GCS_TOTAL_CPU)) {
        print_command(out, command, text->style);
        fputc('\n', out);
    }
    if (is_default && run->count > 1) {
        print_table(out, sorted, run->count, text);
        fputc('\n', out);
    }
    for (size_t i = 0; text->layout->print_report && i < (text->every_process ? run->count : 1);
         i++) {
        fputs(i > 0 ? "\n" : "", out);
        // The user knows the command by what they typed, not by what a script made of it.
        struct gcs_report shown = *sorted[i]->report;
        if (is_the_command && command->argc > 0) {
            shown.argv = command->argv;
            shown.argc = command->argc;
        }
        text->layout->print_report(out, &shown, text->style);
        if (is_default)
            print_findings(out, sorted[i], text->style);
    }
    for (size_t i = 0; is_default && i < command->note_count; i++)
        gcs_print_wrapped(out, "  Note: ", command->notes[i]);
    free(sorted);
}

const struct output_format text_format = {.event = print_event, .report = print_run};
