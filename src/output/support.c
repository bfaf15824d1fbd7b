#include "output/support.h"

#include "core/grid.h"
#include "output/json.h"
#include "runtimes/table.h"
#include "system/memory.h"

static const struct {
    enum gcs_field field;
    const char *label;
} shown_fields[] = {
#define SHOWN_FIELD(field, label) {field, label},
    SUPPORT_FIELDS(SHOWN_FIELD)
#undef SHOWN_FIELD
};

static const char *support_mark(enum gcs_accuracy accuracy, struct gcs_style style) {
    if (accuracy == GCS_ABSENT)
        return style.unicode ? "\xc2\xb7" : ".";
    return accuracy == GCS_EXACT ? "=" : gcs_accuracy_mark(accuracy, style);
}

static void print_versions(FILE *out, struct gcs_style style) {
    static const struct gcs_column columns[] = {
        {"runtime", true, 0}, {"", true, 0}, {"attach", true, 0}, {"tested on", true, 0}};
    struct gcs_grid grid = {.columns = columns, .column_count = GCS_COUNT_OF(columns)};
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++) {
        gcs_grid_add(&grid, (*runtime)->name);
        gcs_grid_add(&grid, (*runtime)->title);
        gcs_grid_add(&grid, (*runtime)->attach ? "yes" : "no");
        gcs_grid_add(&grid, (*runtime)->tested);
    }
    gcs_grid_print(&grid, out, style);
}

static void print_matrix(FILE *out, struct gcs_style style) {
    fprintf(out, "%s%16s", gcs_dim(style), "");
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        fprintf(out, " %s", (*runtime)->name);
    fprintf(out, "%s\n", gcs_plain(style));
    for (size_t i = 0; i < GCS_COUNT_OF(shown_fields); i++) {
        fprintf(out, "  %-14s", shown_fields[i].label);
        for (const struct runtime *const *runtime = runtimes; *runtime; runtime++) {
            const char *mark = support_mark((*runtime)->support[shown_fields[i].field], style);
            int room = (int)strlen((*runtime)->name) - (int)gcs_text_width(mark);
            fprintf(out, " %*s%s%*s", room / 2, "", mark, runtime[1] ? room - room / 2 : 0, "");
        }
        fputc('\n', out);
    }
    fprintf(out, "\n  = exact   %s lower bound   %s upper bound   ~ estimate   %s absent\n",
            support_mark(GCS_LOWER_BOUND, style), support_mark(GCS_UPPER_BOUND, style),
            support_mark(GCS_ABSENT, style));
}

void support_print_text(FILE *out, struct gcs_style style) {
    print_versions(out, style);
    fputc('\n', out);
    print_matrix(out, style);
    for (const struct log_format *const *format = log_formats; *format; format++)
        fprintf(out, "%s  %s\n", format == log_formats ? "\n`gcstats read` takes:\n" : "",
                (*format)->title);
}

void support_print_markdown(FILE *out) {
    fputs("| Runtime | Name | Attach | Tested on |\n|---|---|---|---|\n", out);
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        fprintf(out, "| %s | `%s` | %s | %s |\n", (*runtime)->title, (*runtime)->name,
                (*runtime)->attach ? "yes" : "no", (*runtime)->tested);
    fputs("\n| |", out);
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        fprintf(out, " %s |", (*runtime)->name);
    fputs("\n|---|", out);
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        fputs(":-:|", out);
    for (size_t i = 0; i < GCS_COUNT_OF(shown_fields); i++) {
        fprintf(out, "\n| %s |", shown_fields[i].label);
        for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
            fprintf(out, " %s |",
                    support_mark((*runtime)->support[shown_fields[i].field],
                                 (struct gcs_style){.unicode = true}));
    }
    fputc('\n', out);
}

void support_print_json(FILE *out) {
    json_t *all = must_have(json_object());
    for (const struct runtime *const *row = runtimes; *row; row++) {
        const struct runtime *runtime = *row;
        json_t *fields = must_have(json_object());
        for (size_t i = 0; i < GCS_COUNT_OF(shown_fields); i++) {
            enum gcs_field field = shown_fields[i].field;
            json_object_set_new(fields, gcs_fields[field].path,
                                json_string(gcs_accuracy_name(runtime->support[field])));
        }
        json_object_set_new(all, runtime->name,
                            json_pack("{s:s, s:s, s:b, s:o}", "title", runtime->title, "tested",
                                      runtime->tested, "attach", runtime->attach != NULL, "fields",
                                      fields));
    }
    json_write(out, all);
    json_decref(all);
}
