#include "output/html/data.h"

#include <math.h>
#include <stdlib.h>

#include "output/json.h"
#include "output/line.h"
#include "system/memory.h"

// Together with the page's code, these keep it under 5 MB.
enum { REPORT_BYTES_MAX = 1200 * 1000, SLOTS_MAX = 56 * 1000 };
enum { BINS_PER_DECADE = 20 };

static const size_t json_flags = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12);

// Takes over `value`.
static char *text_of(json_t *value) {
    char *text = must_have(json_dumps(value, json_flags));
    json_decref(value);
    return text;
}

// Without a "<", no string can end the script element. Takes over `json`.
static void write_member(FILE *out, const char *key, char *json) {
    fprintf(out, "\"%s\":", key);
    const char *rest = json;
    for (const char *bracket = NULL; (bracket = strchr(rest, '<')) != NULL; rest = bracket + 1)
        fprintf(out, "%.*s\\u003c", (int)(bracket - rest), rest);
    fprintf(out, "%s,", rest);
    free(json);
}

static json_t *json_of_fields(void) {
    static const char *const units[] = {[GCS_BYTES] = "bytes",
                                        [GCS_NANOSECONDS] = "nanoseconds",
                                        [GCS_NUMBER] = "number",
                                        [GCS_SHARE] = "share",
                                        [GCS_BYTES_PER_SECOND] = "rate"};
    json_t *fields = must_have(json_object());
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++)
        json_object_set_new(fields, gcs_fields[field].path,
                            json_pack("{s:s, s:s}", "unit", units[gcs_fields[field].unit], "help",
                                      gcs_fields[field].help));
    return fields;
}

// The page has only a row for each thread.
static json_t *json_of_shown_process(const struct run_process *process) {
    json_t *report = json_of_process(process);
    const json_t *threads = json_object_get(report, "threads");
    for (size_t i = 0; i < json_array_size(threads); i++) {
        json_t *thread = json_array_get(threads, i);
        json_object_del(thread, "counters");
        json_object_del(json_object_get(thread, "collections"), "kinds");
        json_object_del(json_object_get(thread, "collections"), "causes");
    }
    return report;
}

// A JSON array of rows of whole numbers. Jansson would take longer than reading the log did.
struct rows {
    FILE *out;
    bool is_empty;
    struct line line;
};

static void open_rows(struct rows *rows, FILE *out) {
    rows->out = out;
    rows->is_empty = true;
    line_start(&rows->line);
    LINE_ADD(&rows->line, "[");
}

static void add_row(struct rows *rows, const int64_t *numbers, size_t count) {
    struct line *line = &rows->line;
    line_add_bytes(line, rows->is_empty ? GCS_TEXT("[") : GCS_TEXT(",["));
    rows->is_empty = false;
    for (size_t i = 0; i < count; i++) {
        line_add_whole(line, numbers[i]);
        *line->end++ = i + 1 < count ? ',' : ']';
    }
    if (line->end - line->bytes > LINE_SIZE / 2) {
        line_write(line, rows->out);
        line_start(line);
    }
}

static void close_rows(struct rows *rows) {
    LINE_ADD(&rows->line, "]");
    line_write(&rows->line, rows->out);
}

static int64_t bin_of(int64_t pause) {
    return pause > 0 ? 1 + (int64_t)(BINS_PER_DECADE * log10((double)pause)) : 0;
}

static void write_distribution(FILE *out, const struct gcs_distribution *pauses) {
    struct rows rows;
    open_rows(&rows, out);
    for (size_t i = 0; i < pauses->length;) {
        int64_t bin = bin_of(pauses->buckets[i].value);
        int64_t count = 0;
        for (; i < pauses->length && bin_of(pauses->buckets[i].value) == bin; i++)
            count = gcs_add(count, pauses->buckets[i].count);
        add_row(&rows, (int64_t[]){bin, count}, 2);
    }
    close_rows(&rows);
}

static void add_point(struct rows *rows, struct point point, int64_t origin) {
    add_row(rows, (int64_t[]){gcs_excess(point.time, origin), point.value}, 2);
}

static void add_longest(struct rows *rows, const struct slot *slot, int64_t origin) {
    add_row(rows,
            (int64_t[]){gcs_excess(slot->highest.time, origin), slot->highest.value, slot->count},
            3);
}

static void add_extremes(struct rows *rows, const struct slot *slot, int64_t origin) {
    bool rises = slot->lowest.time < slot->highest.time;
    add_point(rows, rises ? slot->lowest : slot->highest, origin);
    if (slot->lowest.value != slot->highest.value)
        add_point(rows, rises ? slot->highest : slot->lowest, origin);
}

static void add_sum(struct rows *rows, const struct slot *slot, int64_t origin) {
    add_point(rows, (struct point){slot->last_time, slot->sum}, origin);
}

typedef void slot_writer(struct rows *rows, const struct slot *slot, int64_t origin);

static void write_series(FILE *out, const struct series *series, slot_writer *add, int64_t origin) {
    struct rows rows;
    open_rows(&rows, out);
    for (size_t i = 0; i < series->length; i++)
        add(&rows, &series->slots[i], origin);
    close_rows(&rows);
}

static void write_lane(FILE *out, const struct lane *lane, int64_t origin) {
    static const struct {
        const char *key;
        slot_writer *add;
    } quantities[QUANTITY_COUNT] = {
        [HEAP_BEFORE] = {"before", add_extremes},   [HEAP_AFTER] = {"after", add_extremes},
        [HEAP_SAMPLED] = {"sampled", add_extremes}, [HEAP_COMMITTED] = {"committed", add_extremes},
        [FLOW_ALLOCATED] = {"allocated", add_sum},  [FLOW_PROMOTED] = {"promoted", add_sum},
    };
    bool is_thinned = lane->series[HEAP_BEFORE].width > 0 || lane->series[HEAP_AFTER].width > 0;
    fprintf(out, "{\"thread\":%lld,\"thinned\":%s,\"flows_from\":%lld", (long long)lane->thread,
            is_thinned ? "true" : "false", (long long)gcs_excess(lane->flows_from, origin));
    for (size_t i = 0; i < QUANTITY_COUNT; i++) {
        fprintf(out, ",\"%s\":", quantities[i].key);
        write_series(out, &lane->series[i], quantities[i].add, origin);
    }
    fputc('}', out);
}

static void write_timeline(FILE *out, const struct timeline *timeline,
                           const struct gcs_report *report) {
    bool is_timed = timeline->axis != AXIS_ORDER;
    int64_t origin = is_timed ? gcs_max(report->origin, 0) : 0;
    fprintf(out, "{\"timed\":%s,\"pauses\":[", is_timed ? "true" : "false");
    for (size_t kind = 0; kind < report->total.kind_count; kind++) {
        write_series(out, &timeline->pauses[kind], add_longest, origin);
        fputc(',', out);
    }
    write_series(out, &timeline->pauses[UNNAMED_KIND], add_longest, origin);
    fputs("],\"lanes\":[", out);
    for (size_t i = 0; i < timeline->lane_count; i++) {
        fputs(i > 0 ? "," : "", out);
        write_lane(out, &timeline->lanes[i], origin);
    }
    fputs("]}", out);
}

// Fills `reports` for as many of the first processes as there is room for, and says how many.
static size_t choose_shown(char *reports[PAGE_PROCESSES_MAX],
                           const struct run_process *const *processes, size_t count) {
    size_t shown = 0;
    for (size_t bytes = 0; shown < count && shown < PAGE_PROCESSES_MAX; shown++) {
        reports[shown] = text_of(json_of_shown_process(processes[shown]));
        bytes += strlen(reports[shown]);
        if (shown > 0 && bytes > REPORT_BYTES_MAX) {
            free(reports[shown]);
            break;
        }
    }
    return shown;
}

static json_t *json_of_census(const struct run *run) {
    json_int_t unobserved = 0;
    json_int_t lossy = 0;
    for (size_t i = 0; i < run->count; i++) {
        const struct gcs_report *report = run->processes[i]->report;
        unobserved += report->unobserved != NULL;
        lossy += report->lost_events > 0;
    }
    return json_pack("{s:I, s:I, s:I}", "processes", (json_int_t)run->count, "unobserved",
                     unobserved, "lossy", lossy);
}

void write_page_data(FILE *out, const struct run *run, struct timeline *const *timelines) {
    const struct run_process **processes = run_by_gc_time(run);
    char *reports[PAGE_PROCESSES_MAX];
    struct timeline *shown_timelines[PAGE_PROCESSES_MAX] = {0};
    size_t shown = choose_shown(reports, processes, run->count);
    for (size_t i = 0; i < shown; i++)
        shown_timelines[i] = timelines[processes[i]->number];
    timelines_fit(shown_timelines, shown, SLOTS_MAX);

    fprintf(out, "{\"version\":\"" GCSTATS_VERSION "\",\"bins_per_decade\":%d,", BINS_PER_DECADE);
    write_member(out, "fields", text_of(json_of_fields()));
    write_member(out, "run", text_of(json_of_run(&(struct run){.command = run->command})));
    write_member(out, "census", text_of(json_of_census(run)));
    fputs("\"shown\":[", out);
    for (size_t i = 0; i < shown; i++) {
        fprintf(out, "%s{\"number\":%zu,", i > 0 ? "," : "", processes[i]->number);
        write_member(out, "report", reports[i]);
        fputs("\"distribution\":", out);
        write_distribution(out, &processes[i]->report->total.pauses);
        fputs(",\"timeline\":", out);
        write_timeline(out, shown_timelines[i], processes[i]->report);
        fputc('}', out);
    }
    fputs("]}", out);
    free(processes);
}
