// The report of the Racket package gcstats.
#include "core/layouts/familiar.h"

static struct gcs_string racket_cpu(int64_t nanoseconds) {
    return gcs_format_whole(gcs_round(gcs_ratio(nanoseconds, GCS_MILLISECOND)));
}

// As in the original, a whole number of milliseconds has no decimals.
static struct gcs_string racket_elapsed(int64_t nanoseconds) {
    if (nanoseconds < 0 || nanoseconds % GCS_MILLISECOND == 0)
        return racket_cpu(nanoseconds);
    int64_t hundredths = gcs_round(gcs_ratio(nanoseconds, GCS_MILLISECOND / 100));
    struct gcs_string result;
    snprintf(result.text, sizeof result.text, "%.40s.%02d", gcs_format_whole(hundredths / 100).text,
             (int)(hundredths % 100));
    return result;
}

static void print_racket_sizes(FILE *out, const struct gcs_figures *figures) {
    static const struct {
        enum gcs_field field;
        const char *label;
    } rows[] = {{GCS_BYTES_ALLOCATED, "allocated in the heap"},
                {GCS_BYTES_COLLECTED, "collected by GC"},
                {GCS_BYTES_MAX_HEAP, "max heap size"},
                {GCS_BYTES_MAX_SLOP, "max slop"},
                {GCS_BYTES_PEAK_MEMORY, "peak total memory use"}};
    for (size_t i = 0; i < GCS_COUNT_OF(rows); i++)
        fprintf(out, "%15s bytes %s\n", gcs_format_whole(gcs_whole(figures, rows[i].field)).text,
                rows[i].label);
}

static void print_racket_generation(FILE *out, int number, struct gcs_kind_group group) {
    fprintf(out, "Generation %d: %7s collections, %8sms, %8sms elapsed\n", number,
            gcs_format_whole(group.count).text, racket_cpu(group.cpu).text,
            racket_elapsed(group.elapsed).text);
}

static void print_racket_phase(FILE *out, const char *name, const struct gcs_figures *figures,
                               enum gcs_field cpu, enum gcs_field elapsed) {
    fprintf(out, "%-5s time %9s ms (%10s ms elapsed)\n", name,
            racket_cpu(gcs_whole(figures, cpu)).text,
            racket_elapsed(gcs_whole(figures, elapsed)).text);
}

void gcs_print_racket(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    (void)style;
    const struct gcs_figures *figures = &report->total.figures;
    print_racket_sizes(out, figures);
    fputc('\n', out);
    print_racket_generation(out, 0, gcs_group_kinds(&report->total, gcs_kind_is_minor));
    print_racket_generation(out, 1, gcs_group_kinds(&report->total, gcs_kind_is_major));
    fprintf(out, "\nINIT  time %9s ms\n", racket_cpu(gcs_whole(figures, GCS_INIT_CPU)).text);
    print_racket_phase(out, "MUT", figures, GCS_MUT_CPU, GCS_MUT_ELAPSED);
    print_racket_phase(out, "GC", figures, GCS_GC_CPU, GCS_GC_ELAPSED);
    print_racket_phase(out, "TOTAL", figures, GCS_TOTAL_CPU, GCS_TOTAL_ELAPSED);
    fprintf(out, "\nMax pause time: %10s ms\n",
            racket_elapsed(gcs_whole(figures, GCS_PAUSES_MAX)).text);
    fprintf(out, "%%GC time        %10s %%   (%6s %% elapsed)\n",
            gcs_format_fixed(100 * gcs_real(figures, GCS_GC_CPU_SHARE), 2).text,
            gcs_format_fixed(100 * gcs_real(figures, GCS_GC_ELAPSED_SHARE), 2).text);
    fprintf(out, "\nAlloc rate     %s bytes per MUT second\n",
            gcs_format_whole(gcs_round(gcs_real(figures, GCS_ALLOCATION_RATE))).text);
}
