#include "output/budget.h"

enum { REMARKS_SHOWN = 10 };

struct process_name {
    char text[256];
};

static struct process_name name_of(const json_t *process) {
    const char *runtime = json_string_value(json_object_get(process, "runtime"));
    const char *file = json_string_value(json_object_get(process, "file"));
    const json_t *pid = json_object_get(process, "pid");
    char name[sizeof(struct process_name)] = "the command";
    if (pid)
        snprintf(name, sizeof name, "%s (pid %lld)", runtime ? runtime : "a process",
                 json_integer_value(pid));
    else if (process)
        snprintf(name, sizeof name, "%s", file ? file : "a run");
    struct process_name safe;
    gcs_printable(safe.text, sizeof safe.text, gcs_text_of(name));
    return safe;
}

static void print_figure(FILE *out, const struct budget_remark *remark, struct gcs_style style) {
    enum gcs_unit unit = remark->budget->condition.metric.unit;
    double value = remark->reading.value;
    fprintf(out, "%s has %s%s", name_of(remark->process).text,
            gcs_accuracy_mark(remark->reading.accuracy, style),
            gcs_format_unit(value, unit, style).text);
    // Rounded, a figure can look like its limit; and the limit may be in MB, not MiB.
    if (unit == GCS_BYTES || unit == GCS_NANOSECONDS)
        fprintf(out, " (%s %s)", gcs_format_whole((int64_t)value).text,
                unit == GCS_BYTES ? "bytes" : "ns");
}

static void print_remark(FILE *out, const struct budget_remark *remark, struct gcs_style style) {
    char budget[256];
    fprintf(out, "%sgcstats: budget %s %s: %s", gcs_alert(style),
            gcs_printable(budget, sizeof budget, gcs_text_of(remark->budget->text)),
            breaks_budget(remark) ? "is broken" : "is not certain", gcs_plain(style));
    switch (remark->what) {
    case BUDGET_EXCEEDED:
        print_figure(out, remark, style);
        break;
    case BUDGET_ONLY_A_BOUND:
        print_figure(out, remark, style);
        fputs(", which is only a bound", out);
        break;
    case BUDGET_EVENTS_LOST:
        fprintf(out, "%s lost events, so its figures prove nothing", name_of(remark->process).text);
        break;
    case BUDGET_NOT_OBSERVED:
        fprintf(out, "%s was not observed", name_of(remark->process).text);
        break;
    case BUDGET_NOT_MEASURED:
        fputs("no process measured that figure", out);
        break;
    }
    fputc('\n', out);
}

void print_budget_remarks(FILE *out, const struct budget_remark *remarks, size_t count,
                          struct gcs_style style) {
    // Those that break the budget come first, so that they are never the ones left out.
    size_t shown = 0;
    for (int breaking = 1; breaking >= 0; breaking--)
        for (size_t i = 0; i < count && shown < REMARKS_SHOWN; i++)
            if (breaks_budget(&remarks[i]) == breaking) {
                print_remark(out, &remarks[i], style);
                shown++;
            }
    if (shown < count)
        fprintf(out, "gcstats: and the like for %zu more processes\n", count - shown);
}
