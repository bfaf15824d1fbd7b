// Metrics for node_exporter's textfile collector. Processes are added up by runtime, so that the
// labels stay few however many there are.
#include <inttypes.h>
#include <stdlib.h>

#include "core/clock.h"
#include "output/output.h"
#include "system/memory.h"

// Finer than the usual ones, because most minor collections take well under a millisecond.
static const int64_t bucket_limits[] = {
    1000,      2500,      5000,       10000,      25000,      50000,       100000,   250000,
    500000,    1000000,   2500000,    5000000,    10000000,   25000000,    50000000, 100000000,
    250000000, 500000000, 1000000000, 2500000000, 5000000000, 10000000000,
};

enum {
    BUCKET_COUNT = GCS_COUNT_OF(bucket_limits),
    SERIES_MAX = 256,
    RUNTIMES_MAX = 32,
    LABEL_SIZE = 96
};

// The collections and pauses of one kind, in one runtime.
struct kind_series {
    struct gcs_name runtime, kind;
    int64_t collections, pauses, paused;
    int64_t buckets[BUCKET_COUNT + 1];
};

struct metrics {
    char *program;
    struct kind_series series[SERIES_MAX + 1]; // the last takes what finds no room
    size_t series_count;
};

// The file's name tells its series from those of the other files in the folder.
static void begin_metrics(struct output *output) {
    struct metrics *metrics = output->state = allocate(1, sizeof *metrics);
    const char *name =
        output->destination.is_standard ? "gcstats" : basename(output->destination.path);
    const char *dot = strrchr(name, '.');
    metrics->program =
        must_have(strndup(name, dot && dot > name ? (size_t)(dot - name) : strlen(name)));
}

static struct kind_series *series_of(struct metrics *metrics, const char *runtime_name,
                                     struct gcs_text kind) {
    struct gcs_text runtime = gcs_name_cut(gcs_text_of(runtime_name));
    kind = gcs_name_cut(kind.length > 0 ? kind : GCS_TEXT("other"));
    for (size_t i = 0; i < metrics->series_count; i++) {
        struct kind_series *series = &metrics->series[i];
        if (gcs_text_equal(gcs_name_text(&series->kind), kind) &&
            gcs_text_equal(gcs_name_text(&series->runtime), runtime))
            return series;
    }
    bool is_full = metrics->series_count >= SERIES_MAX;
    struct kind_series *series = &metrics->series[is_full ? SERIES_MAX : metrics->series_count];
    metrics->series_count = (size_t)(series - metrics->series) + 1;
    gcs_name_set(&series->runtime, is_full ? GCS_TEXT(GCS_OVERFLOW_NAME) : runtime);
    gcs_name_set(&series->kind, is_full ? GCS_TEXT(GCS_OVERFLOW_NAME) : kind);
    return series;
}

static void count_event(struct output *output, const struct run_process *process,
                        const struct gcs_event *event) {
    if (event->type != GCS_EVENT_COLLECTION && event->type != GCS_EVENT_PAUSE &&
        event->type != GCS_EVENT_TALLY)
        return;
    struct kind_series *series =
        series_of(output->state, process->live->details[GCS_DETAIL_RUNTIME], event->name);
    series->collections = gcs_add(series->collections, gcs_event_collections(event));
    if (!gcs_event_is_pause(event))
        return;
    int64_t elapsed = event->values[GCS_ELAPSED];
    size_t bucket = 0;
    while (bucket < BUCKET_COUNT && elapsed > bucket_limits[bucket])
        bucket++;
    series->buckets[bucket]++;
    series->pauses++;
    series->paused = gcs_add(series->paused, elapsed);
}

static void write_label(FILE *out, const char *start, struct gcs_text value) {
    char safe[4 * LABEL_SIZE];
    fprintf(out, "%s=\"", start);
    for (const char *at = gcs_printable(safe, sizeof safe, value); *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', out);
        fputc(*at, out);
    }
    fputc('"', out);
}

static void start_sample(FILE *out, const char *name, const struct metrics *metrics,
                         struct gcs_text runtime) {
    fprintf(out, "gcstats_%s", name);
    write_label(out, "{program", gcs_text_of(metrics->program));
    write_label(out, ",runtime", runtime);
}

static void start_series_sample(FILE *out, const char *name, const struct metrics *metrics,
                                const struct kind_series *series) {
    start_sample(out, name, metrics, gcs_name_text(&series->runtime));
    write_label(out, ",kind", gcs_name_text(&series->kind));
}

static void end_sample(FILE *out, int64_t value, enum gcs_unit unit) {
    if (unit == GCS_NANOSECONDS)
        fprintf(out, "} %" PRId64 ".%09" PRId64 "\n", value / GCS_SECOND, value % GCS_SECOND);
    else
        fprintf(out, "} %" PRId64 "\n", value);
}

static void write_family(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP gcstats_%s %s.\n# TYPE gcstats_%s %s\n", name, help, name, type);
}

static void write_histogram(FILE *out, const struct metrics *metrics,
                            const struct kind_series *series) {
    int64_t so_far = 0;
    for (size_t i = 0; i <= BUCKET_COUNT; i++) {
        so_far += series->buckets[i];
        start_series_sample(out, "pause_seconds_bucket", metrics, series);
        if (i < BUCKET_COUNT)
            fprintf(out, ",le=\"%g\"", (double)bucket_limits[i] / 1e9);
        else
            fputs(",le=\"+Inf\"", out);
        end_sample(out, so_far, GCS_NUMBER);
    }
    start_series_sample(out, "pause_seconds_sum", metrics, series);
    end_sample(out, series->paused, GCS_NANOSECONDS);
    start_series_sample(out, "pause_seconds_count", metrics, series);
    end_sample(out, series->pauses, GCS_NUMBER);
}

static void write_series(FILE *out, const struct metrics *metrics) {
    if (metrics->series_count == 0)
        return;
    write_family(out, "collections_total", "counter", gcs_fields[GCS_COLLECTIONS_COUNT].help);
    for (size_t i = 0; i < metrics->series_count; i++) {
        start_series_sample(out, "collections_total", metrics, &metrics->series[i]);
        end_sample(out, metrics->series[i].collections, GCS_NUMBER);
    }
    write_family(out, "pause_seconds", "histogram", gcs_fields[GCS_PAUSES_COUNT].help);
    // A kind that has collected without a pause being seen has no histogram, not an empty one.
    for (size_t i = 0; i < metrics->series_count; i++)
        if (metrics->series[i].pauses > 0 || metrics->series[i].collections == 0)
            write_histogram(out, metrics, &metrics->series[i]);
}

struct runtime_totals {
    const char *runtime;
    struct gcs_figures figures;
    int64_t processes, lost_events;
};

static void add_process(struct runtime_totals *totals, const struct gcs_report *report) {
    totals->processes++;
    totals->lost_events = gcs_add(totals->lost_events, report->lost_events);
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++) {
        if (gcs_fields[field].merge == GCS_DERIVED || !gcs_has(&report->total.figures, field))
            continue;
        int64_t *total = &totals->figures.values[field].whole;
        int64_t value = gcs_whole(&report->total.figures, field);
        *total =
            gcs_fields[field].merge == GCS_SUM ? gcs_add(*total, value) : gcs_max(*total, value);
        totals->figures.accuracy[field] = (uint8_t)gcs_accuracy_combine(
            totals->figures.accuracy[field], report->total.figures.accuracy[field]);
    }
}

static size_t add_up_runtimes(struct runtime_totals totals[RUNTIMES_MAX], const struct run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->count; i++) {
        const struct gcs_report *report = run->processes[i]->report;
        if (!report->runtime || report->unobserved)
            continue;
        size_t row = 0;
        while (row < count && row < RUNTIMES_MAX - 1 &&
               strcmp(totals[row].runtime, report->runtime) != 0)
            row++;
        if (row == count)
            totals[count++] = (struct runtime_totals){
                .runtime = row < RUNTIMES_MAX - 1 ? report->runtime : GCS_OVERFLOW_NAME};
        add_process(&totals[row], report);
    }
    return count;
}

// bytes.max_heap is max_heap_bytes, and time.gc.cpu_ns is gc_cpu_seconds_total.
static void name_metric(char *name, size_t size, const struct gcs_field_info *field) {
    static const char *const dropped[] = {"bytes", "time", "total", "count", "ns"};
    size_t used = 0;
    for (const char *word = field->path; *word; word += strspn(word, "._")) {
        struct gcs_text text = {word, strcspn(word, "._")};
        bool kept = true;
        for (size_t i = 0; i < GCS_COUNT_OF(dropped); i++)
            kept &= !gcs_text_equal(text, gcs_text_of(dropped[i]));
        if (kept)
            used += (size_t)snprintf(name + used, size - used, "%s%.*s", used ? "_" : "",
                                     (int)text.length, word);
        word += text.length;
    }
    snprintf(name + used, size - used, "%s%s",
             field->unit == GCS_BYTES         ? "_bytes"
             : field->unit == GCS_NANOSECONDS ? "_seconds"
                                              : "",
             field->merge == GCS_SUM ? "_total" : "");
}

static void write_field(FILE *out, const struct metrics *metrics,
                        const struct runtime_totals *totals, size_t count, enum gcs_field field) {
    const struct gcs_field_info *info = &gcs_fields[field];
    char name[64];
    name_metric(name, sizeof name, info);
    bool described = false;
    for (size_t i = 0; i < count; i++) {
        if (!gcs_has(&totals[i].figures, field))
            continue;
        if (!described)
            write_family(out, name, info->merge == GCS_SUM ? "counter" : "gauge", info->help);
        described = true;
        start_sample(out, name, metrics, gcs_text_of(totals[i].runtime));
        end_sample(out, gcs_whole(&totals[i].figures, field), info->unit);
    }
}

static void write_caveats(FILE *out, const struct metrics *metrics,
                          const struct runtime_totals *totals, size_t count) {
    write_family(out, "processes_total", "counter", "Processes observed");
    for (size_t i = 0; i < count; i++) {
        start_sample(out, "processes_total", metrics, gcs_text_of(totals[i].runtime));
        end_sample(out, totals[i].processes, GCS_NUMBER);
    }
    write_family(out, "lost_events_total", "counter", "Events that gcstats missed");
    for (size_t i = 0; i < count; i++) {
        start_sample(out, "lost_events_total", metrics, gcs_text_of(totals[i].runtime));
        end_sample(out, totals[i].lost_events, GCS_NUMBER);
    }
    write_family(out, "inexact_info", "gauge", "A figure that is a bound or an estimate");
    for (size_t i = 0; i < count; i++)
        for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
            if (totals[i].figures.accuracy[field] > GCS_EXACT) {
                start_sample(out, "inexact_info", metrics, gcs_text_of(totals[i].runtime));
                fprintf(out, ",figure=\"%s\",accuracy=\"%s\"} 1\n", gcs_fields[field].path,
                        gcs_accuracy_name(totals[i].figures.accuracy[field]));
            }
}

static void write_metrics(struct output *output, const struct run *run) {
    const struct metrics *metrics = output->state;
    FILE *out = destination_start_version(&output->destination);
    if (!out)
        return;
    struct runtime_totals totals[RUNTIMES_MAX];
    size_t count = add_up_runtimes(totals, run);
    write_series(out, metrics);
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
        if (field != GCS_COLLECTIONS_COUNT && field != GCS_PAUSES_COUNT &&
            field != GCS_PAUSES_TOTAL)
            write_field(out, metrics, totals, count, field);
    write_caveats(out, metrics, totals, count);
    destination_finish_version(&output->destination, out);
}

static void refresh_metrics(struct output *output, const struct run *run) {
    if (output->destination.replaced_path)
        write_metrics(output, run);
}

static void end_metrics(struct output *output) {
    struct metrics *metrics = output->state;
    free(metrics->program);
    free(metrics);
}

const struct output_format prometheus_format = {
    .option = "prometheus",
    .help = "keep metrics for node_exporter up to date",
    .replaces_file = true,
    .refresh_interval = 2 * GCS_SECOND,
    .begin = begin_metrics,
    .event = count_event,
    .refresh = refresh_metrics,
    .report = write_metrics,
    .end = end_metrics,
};
