// The report of `olly gc-stats`, as text and as JSON. A thread is one of its domains.
#include "core/layouts/familiar.h"

enum { OLLY_COLUMNS_MAX = 6 };

// In parts per million.
static const int64_t olly_percentiles[] = {250000, 500000, 600000, 700000, 750000, 800000,
                                           850000, 900000, 950000, 960000, 970000, 980000,
                                           990000, 999000, 999900, 999990, 999999, 1000000};

// What olly says of a domain, and of the whole program. Each table begins with the domain's id.
enum { OLLY_WALL = 1, OLLY_GC, OLLY_OVERHEAD, OLLY_TIME_COLUMNS };
enum { OLLY_TOTAL = 1, OLLY_MINOR, OLLY_PROMOTED, OLLY_MAJOR, OLLY_SHARE, OLLY_WORD_COLUMNS };

struct olly_row {
    struct gcs_string cells[OLLY_COLUMNS_MAX];
};

struct olly_table {
    struct olly_row (*row)(const struct gcs_statistics *domain);
    size_t columns;
    const char *headings[OLLY_COLUMNS_MAX];
    const char *keys[OLLY_COLUMNS_MAX];
};

struct olly_domains {
    const struct gcs_statistics *each;
    size_t count;
};

// A process whose threads were not followed from start to end is one domain.
static struct olly_domains olly_domains(const struct gcs_report *report) {
    for (size_t i = 0; i < report->thread_count; i++)
        if (gcs_has(&report->threads[i].figures, GCS_TOTAL_ELAPSED))
            return (struct olly_domains){report->threads, report->thread_count};
    return (struct olly_domains){&report->total, 1};
}

static int64_t sum_over_domains(struct olly_domains domains, enum gcs_field field) {
    int64_t sum = GCS_UNKNOWN;
    for (size_t i = 0; i < domains.count; i++)
        if (gcs_has(&domains.each[i].figures, field))
            sum = gcs_add(gcs_max(sum, 0), gcs_whole(&domains.each[i].figures, field));
    return sum;
}

static struct olly_row olly_times(int64_t domain, int64_t lifetime, int64_t gc) {
    return (struct olly_row){
        {gcs_format_digits(gcs_max(domain, 0)), gcs_format_in(lifetime, GCS_SECOND, 2),
         gcs_format_in(gc, GCS_SECOND, 2), gcs_format_percent(gc, lifetime, 2)}};
}

static struct olly_row olly_domain_times(const struct gcs_statistics *domain) {
    return olly_times(domain->thread, gcs_whole(&domain->figures, GCS_TOTAL_ELAPSED),
                      gcs_whole(&domain->figures, GCS_GC_ELAPSED));
}

// olly's "CPU time" is the sum of the lifetimes, so domains that pause together each count.
static struct olly_row olly_summed_times(const struct gcs_report *report) {
    struct olly_domains domains = olly_domains(report);
    return olly_times(0, sum_over_domains(domains, GCS_TOTAL_ELAPSED),
                      gcs_max(sum_over_domains(domains, GCS_GC_ELAPSED),
                              gcs_whole(&report->total.figures, GCS_GC_ELAPSED)));
}

static struct gcs_string olly_words(const struct gcs_figures *figures, enum gcs_field field) {
    return gcs_format_digits(gcs_whole_units(gcs_whole(figures, field), sizeof(void *)));
}

static struct olly_row olly_allocation(const struct gcs_statistics *domain) {
    const struct gcs_figures *figures = &domain->figures;
    return (struct olly_row){
        {gcs_format_digits(gcs_max(domain->thread, 0)), olly_words(figures, GCS_BYTES_ALLOCATED),
         olly_words(figures, GCS_BYTES_ALLOCATED_MINOR), olly_words(figures, GCS_BYTES_PROMOTED),
         olly_words(figures, GCS_BYTES_ALLOCATED_MAJOR),
         gcs_format_percent(gcs_whole(figures, GCS_BYTES_PROMOTED),
                            gcs_whole(figures, GCS_BYTES_ALLOCATED_MINOR), 2)}};
}

static const struct olly_table olly_time_table = {
    olly_domain_times,
    OLLY_TIME_COLUMNS,
    {"Domain", "Wall", "GC(s)", "GC(%)"},
    {NULL, "wall_time", "gc_time", "gc_overhead"},
};

static const struct olly_table olly_word_table = {
    olly_allocation,
    OLLY_WORD_COLUMNS,
    {"Domain", "Total", "Minor", "Promoted", "Major", "Promoted(%)"},
    {NULL, "total", "minor", "promoted", "major", "promoted_pct"},
};

static struct gcs_string olly_latency(const struct gcs_figures *figures, enum gcs_field field,
                                      int decimals) {
    return gcs_format_in(gcs_whole(figures, field), GCS_MILLISECOND, decimals);
}

static struct gcs_string olly_percentile(const struct gcs_statistics *total, size_t index,
                                         int decimals) {
    // A source can withdraw its percentiles, and a summary can give a maximum without any.
    int64_t pause = gcs_has(&total->figures, GCS_PAUSES_P50)
                        ? gcs_percentile(&total->pauses, olly_percentiles[index])
                        : GCS_UNKNOWN;
    if (index == GCS_COUNT_OF(olly_percentiles) - 1)
        pause = gcs_whole(&total->figures, GCS_PAUSES_MAX);
    return gcs_format_in(pause, GCS_MILLISECOND, decimals);
}

static struct gcs_string olly_percentile_name(size_t index) {
    return gcs_format_in(olly_percentiles[index], 10000, 4);
}

// The figures that both forms print alike.
struct olly_totals {
    struct gcs_string wall, max_rss, minor, major, forced, compactions;
    struct olly_row times, words;
};

static struct olly_totals olly_totals(const struct gcs_report *report) {
    const struct gcs_figures *figures = &report->total.figures;
    return (struct olly_totals){
        .wall = gcs_format_in(gcs_whole(figures, GCS_TOTAL_ELAPSED), GCS_SECOND, 2),
        .max_rss = gcs_format_digits(gcs_whole_units(gcs_whole(figures, GCS_BYTES_MAX_RSS), 1024)),
        .minor = gcs_format_digits(gcs_group_kinds(&report->total, gcs_kind_is_minor).count),
        .major = gcs_format_digits(gcs_group_kinds(&report->total, gcs_kind_is_major).count),
        .forced = gcs_format_digits(gcs_whole(figures, GCS_COLLECTIONS_FORCED)),
        .compactions = gcs_format_digits(gcs_whole(figures, GCS_COLLECTIONS_COMPACTIONS)),
        .times = olly_summed_times(report),
        .words = olly_allocation(&report->total),
    };
}

static void print_olly_cell(FILE *out, const struct olly_table *table, size_t column, size_t width,
                            const char *text) {
    fprintf(out, "%-*s%s", (int)width, text, column + 1 < table->columns ? "   " : "  \n");
}

static void print_olly_table(FILE *out, const struct olly_table *table,
                             struct olly_domains domains) {
    size_t widths[OLLY_COLUMNS_MAX] = {0};
    for (size_t column = 0; column < table->columns; column++)
        widths[column] = strlen(table->headings[column]);
    for (size_t i = 0; i < domains.count; i++) {
        struct olly_row row = table->row(&domains.each[i]);
        for (size_t column = 0; column < table->columns; column++)
            if (strlen(row.cells[column].text) > widths[column])
                widths[column] = strlen(row.cells[column].text);
    }
    for (size_t column = 0; column < table->columns; column++)
        print_olly_cell(out, table, column, widths[column], table->headings[column]);
    for (size_t i = 0; i < domains.count; i++) {
        struct olly_row row = table->row(&domains.each[i]);
        for (size_t column = 0; column < table->columns; column++)
            print_olly_cell(out, table, column, widths[column], row.cells[column].text);
    }
}

void gcs_print_olly(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    (void)style;
    const struct gcs_figures *figures = &report->total.figures;
    struct olly_totals totals = olly_totals(report);
    const struct gcs_string *times = totals.times.cells;
    const struct gcs_string *words = totals.words.cells;
    fprintf(out,
            "\nExecution times:\nWall time (s):\t%s\nCPU time (s):\t%s\nGC time (s):\t%s\n"
            "GC overhead (%% of CPU time):\t%s%%\nMax RSS (kB):\t%s\n\nPer domain stats:\n",
            totals.wall.text, times[OLLY_WALL].text, times[OLLY_GC].text, times[OLLY_OVERHEAD].text,
            totals.max_rss.text);
    print_olly_table(out, &olly_time_table, olly_domains(report));
    fprintf(out,
            "\nGC latency profile:\n#[Mean (ms):\t%s,\t Stddev (ms):\t%s]\n"
            "#[Min (ms):\t%s,\t max (ms):\t%s]\n\nPercentile \t Latency (ms)\n",
            olly_latency(figures, GCS_PAUSES_MEAN, 2).text,
            olly_latency(figures, GCS_PAUSES_STDDEV, 2).text,
            olly_latency(figures, GCS_PAUSES_MIN, 2).text,
            olly_latency(figures, GCS_PAUSES_MAX, 2).text);
    for (size_t i = 0; i < GCS_COUNT_OF(olly_percentiles); i++)
        fprintf(out, "%s \t %s\n", olly_percentile_name(i).text,
                olly_percentile(&report->total, i, 2).text);
    fprintf(out,
            "\nGC allocations (in words): \nTotal heap:\t %s\nMinor heap:\t %s\nMajor heap:\t %s\n"
            "Promoted words:\t %s (%s%%)\n\nPer domain stats: \n",
            words[OLLY_TOTAL].text, words[OLLY_MINOR].text, words[OLLY_MAJOR].text,
            words[OLLY_PROMOTED].text, words[OLLY_SHARE].text);
    print_olly_table(out, &olly_word_table, olly_domains(report));
    fprintf(out,
            "Minor Gen: %s collections\nMajor Gen: %s collections %s forced collections\n"
            "Compactions: %s\n",
            totals.minor.text, totals.major.text, totals.forced.text, totals.compactions.text);
}

// Keys are ours and values are numbers, so nothing needs escaping.
static void print_olly_member(FILE *out, const char *before, const char *key,
                              struct gcs_string value) {
    fprintf(out, "%s\"%s\": %s", before, key, strcmp(value.text, "-") == 0 ? "null" : value.text);
}

static void print_olly_objects(FILE *out, const char *key, const struct olly_table *table,
                               struct olly_domains domains) {
    fprintf(out, ", \"%s\": {", key);
    for (size_t i = 0; i < domains.count; i++) {
        struct olly_row row = table->row(&domains.each[i]);
        fprintf(out, "%s\"%s\": ", i > 0 ? "," : "", row.cells[0].text);
        for (size_t column = 1; column < table->columns; column++)
            print_olly_member(out, column == 1 ? "{" : ", ", table->keys[column],
                              row.cells[column]);
        fputc('}', out);
    }
    fputc('}', out);
}

static void print_olly_latencies(FILE *out, const struct gcs_statistics *total) {
    const struct gcs_figures *figures = &total->figures;
    print_olly_member(out, ", ", "mean_latency", olly_latency(figures, GCS_PAUSES_MEAN, 6));
    print_olly_member(out, ", ", "stddev_latency", olly_latency(figures, GCS_PAUSES_STDDEV, 6));
    print_olly_member(out, ", ", "min_latency", olly_latency(figures, GCS_PAUSES_MIN, 6));
    print_olly_member(out, ", ", "max_latency", olly_latency(figures, GCS_PAUSES_MAX, 6));
    for (size_t i = 0; i < GCS_COUNT_OF(olly_percentiles); i++)
        print_olly_member(out, i == 0 ? ", \"distr_latency\": {" : ",",
                          olly_percentile_name(i).text, olly_percentile(total, i, 6));
    // An outlier is a pause too long for olly's histogram. Ours holds any.
    fputs("}, \"outliers\": {\"count\": 0, \"mean_latency\": 0.000000, \"max_latency\": 0.000000}",
          out);
}

void gcs_print_olly_json(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    (void)style;
    struct olly_totals totals = olly_totals(report);
    print_olly_member(out, "{\"version\": 2, ", "wall_time", totals.wall);
    print_olly_member(out, ", ", "cpu_time", totals.times.cells[OLLY_WALL]);
    print_olly_member(out, ", ", "gc_time", totals.times.cells[OLLY_GC]);
    print_olly_member(out, ", ", "gc_overhead", totals.times.cells[OLLY_OVERHEAD]);
    print_olly_member(out, ", ", "max_rss_kb", totals.max_rss);
    print_olly_objects(out, "domain_stats", &olly_time_table, olly_domains(report));
    print_olly_latencies(out, &report->total);
    print_olly_member(out, ", \"allocations\": {", "total_heap", totals.words.cells[OLLY_TOTAL]);
    print_olly_member(out, ", ", "minor_heap", totals.words.cells[OLLY_MINOR]);
    print_olly_member(out, ", ", "major_heap", totals.words.cells[OLLY_MAJOR]);
    print_olly_member(out, ", ", "promoted_words", totals.words.cells[OLLY_PROMOTED]);
    print_olly_member(out, ", ", "promoted_pct", totals.words.cells[OLLY_SHARE]);
    fputc('}', out);
    print_olly_objects(out, "domain_alloc_stats", &olly_word_table, olly_domains(report));
    print_olly_member(out, ", \"collections\": {", "minor", totals.minor);
    print_olly_member(out, ", ", "major", totals.major);
    print_olly_member(out, ", ", "forced_major", totals.forced);
    print_olly_member(out, ", ", "compactions", totals.compactions);
    fputs("}}\n", out);
}
