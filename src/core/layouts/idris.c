// The report of Idris 1's +RTS -s, whose numbers follow the user's locale.
#include <locale.h>

#include "core/layouts/familiar.h"
#include "core/path.h"

// With no `locale`, as when the user's is not installed, numbers are written as in the C locale.
static struct gcs_string local_number(locale_t locale, double number, int decimals) {
    if (!locale || number < 0)
        return gcs_format_fixed(number, decimals);
    struct gcs_string result;
    locale_t before = uselocale(locale);
    snprintf(result.text, sizeof result.text, "%.*f", decimals, number);
    uselocale(before);
    return result;
}

static struct gcs_string local_whole(locale_t locale, int64_t number) {
    struct gcs_string result = gcs_format_digits(number);
    if (!locale || number < 0)
        return result;
    locale_t before = uselocale(locale);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat" // the flag that groups digits is POSIX, not ISO C
    snprintf(result.text, sizeof result.text, "%'lld", (long long)number);
#pragma GCC diagnostic pop
    uselocale(before);
    return result;
}

static void print_idris_sizes(FILE *out, locale_t locale, const struct gcs_statistics *total) {
    int64_t allocated = gcs_whole(&total->figures, GCS_BYTES_ALLOCATED);
    int64_t chunks = gcs_counter(total, GCS_COUNTER_CHUNKS);
    const struct {
        int64_t number;
        const char *label;
    } rows[] = {{allocated, "bytes allocated in the heap"},
                {gcs_whole(&total->figures, GCS_BYTES_COPIED), "bytes copied during GC"},
                {gcs_whole(&total->figures, GCS_BYTES_MAX_HEAP), "maximum heap size"},
                {chunks, "chunks allocated in the heap"},
                {gcs_whole_units(allocated, chunks), "average chunk size"}};
    for (size_t i = 0; i < GCS_COUNT_OF(rows); i++)
        fprintf(out, "%20s %s\n", local_whole(locale, rows[i].number).text, rows[i].label);
}

static void print_idris_time(FILE *out, locale_t locale, const char *name, int64_t nanoseconds) {
    fprintf(out, "%-5s time: %8ss\n", name,
            local_number(locale, gcs_ratio(nanoseconds, GCS_SECOND), 3).text);
}

// The report leaves out a rate over zero, for which Idris prints 0.
static double idris_rate(const struct gcs_figures *figures, enum gcs_field rate, int64_t over,
                         int64_t under) {
    return over >= 0 && under == 0 ? 0 : gcs_real(figures, rate);
}

void gcs_print_idris(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    (void)style;
    const struct gcs_figures *figures = &report->total.figures;
    struct gcs_phase_times times = gcs_phase_times(figures);
    double allocation_rate = idris_rate(figures, GCS_ALLOCATION_RATE,
                                        gcs_whole(figures, GCS_BYTES_ALLOCATED), times.mut);
    double productivity = idris_rate(figures, GCS_PRODUCTIVITY, times.mut, times.total);
    locale_t locale = newlocale(LC_NUMERIC_MASK, "", (locale_t)0);

    fputc('\n', out);
    print_idris_sizes(out, locale, &report->total);
    fprintf(out, "\nGC called %s times\n\n",
            gcs_format_digits(gcs_whole(figures, GCS_COLLECTIONS_COUNT)).text);
    print_idris_time(out, locale, "INIT", times.init);
    print_idris_time(out, locale, "MUT", times.mut);
    print_idris_time(out, locale, "GC", times.gc);
    print_idris_time(out, locale, "EXIT", times.exit);
    print_idris_time(out, locale, "TOTAL", times.total);
    fprintf(out, "\n%%GC   time: %s%%\n",
            local_number(locale, 100 * gcs_ratio(times.gc, times.total), 2).text);
    fprintf(out, "\nAlloc rate %s bytes per MUT sec\n",
            local_whole(locale, gcs_round(allocation_rate)).text);
    fprintf(out, "\nProductivity %s%%\n", local_number(locale, 100 * productivity, 2).text);
    if (locale)
        freelocale(locale);
}
