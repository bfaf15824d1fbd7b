#include "output/json.h"

#include "core/path.h"
#include "output/output.h"
#include "system/memory.h"

static void set_whole(json_t *object, const char *key, int64_t value) {
    if (value >= 0)
        json_object_set_new(object, key, json_integer(value));
}

static void set_string(json_t *object, const char *key, const char *value) {
    if (value)
        json_object_set_new(object, key, json_string(value));
}

static json_t *json_of_strings(char *const *strings, size_t count) {
    json_t *array = must_have(json_array());
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_string(strings[i]));
    return array;
}

// Sets a dotted path, making the objects on the way.
static void set_path(json_t *object, const char *path, json_t *value) {
    for (const char *dot = NULL; (dot = strchr(path, '.')) != NULL; path = dot + 1) {
        char key[32];
        snprintf(key, sizeof key, "%.*s", (int)(dot - path), path);
        if (!json_object_get(object, key))
            json_object_set_new(object, key, json_object());
        object = json_object_get(object, key);
    }
    json_object_set_new(object, path, value);
}

static json_t *json_of_kinds(const struct gcs_statistics *statistics) {
    json_t *kinds = must_have(json_array());
    for (size_t i = 0; i < statistics->kind_count; i++) {
        json_t *kind = must_have(json_object());
        set_string(kind, "name", statistics->kinds[i].name);
        json_object_set_new(kind, "major", json_boolean(statistics->kinds[i].totals.major));
        for (const struct gcs_kind_member *member = gcs_kind_members; member->name; member++)
            set_whole(kind, member->name, gcs_kind_figure(&statistics->kinds[i], member));
        json_array_append_new(kinds, kind);
    }
    return kinds;
}

static json_t *json_of_counts(const struct gcs_count *counts, size_t length) {
    json_t *object = must_have(json_object());
    // Names that differ only in bytes that were not UTF-8 have become one.
    for (size_t i = 0; i < length; i++)
        set_whole(
            object, counts[i].name,
            gcs_add(json_integer_value(json_object_get(object, counts[i].name)), counts[i].count));
    return object;
}

static void add_statistics(json_t *object, const struct gcs_statistics *statistics) {
    const struct gcs_figures *figures = &statistics->figures;
    json_t *accuracy = must_have(json_object());
    for (enum gcs_field field = 0; field < GCS_FIELD_COUNT; field++) {
        if (!gcs_has(figures, field))
            continue;
        set_path(object, gcs_fields[field].path,
                 gcs_field_is_real(field) ? json_real(gcs_real(figures, field))
                                          : json_integer(gcs_whole(figures, field)));
        if (figures->accuracy[field] != GCS_EXACT)
            set_string(accuracy, gcs_fields[field].path,
                       gcs_accuracy_name(figures->accuracy[field]));
    }
    if (statistics->kind_count > 0 || gcs_has(figures, GCS_COLLECTIONS_COUNT)) {
        if (gcs_major_count(statistics) >= 0)
            set_path(object, GCS_MAJORS_PATH, json_integer(gcs_major_count(statistics)));
        set_path(object, GCS_KINDS_PATH, json_of_kinds(statistics));
        set_path(object, GCS_CAUSES_PATH,
                 json_of_counts(statistics->causes, statistics->cause_count));
    }
    json_object_set_new(object, GCS_COUNTERS_PATH,
                        json_of_counts(statistics->counters, statistics->counter_count));
    json_object_set_new(object, "accuracy", accuracy);
}

static void add_status(json_t *object, const struct gcs_report *report) {
    if (report->signal >= 0)
        set_path(object, "exit.signal", json_integer(report->signal));
    else if (report->exit_code >= 0)
        set_path(object, "exit.code", json_integer(report->exit_code));
}

static json_t *json_of_utilisation(const struct utilisation *curve) {
    json_t *object = must_have(json_object());
    for (size_t i = 0; i < WINDOW_COUNT; i++)
        if (curve[i].accuracy != GCS_ABSENT)
            json_object_set_new(object, windows[i].name,
                                json_pack("{s:I, s:f, s:I}", "window_ns",
                                          (json_int_t)windows[i].length, "minimum",
                                          curve[i].minimum, "at_ns", (json_int_t)curve[i].at));
    return object;
}

static void add_analysis(json_t *object, const struct run_process *process) {
    json_object_set_new(object, "utilisation", json_of_utilisation(process->utilisation));
    for (size_t i = 0; i < WINDOW_COUNT; i++) {
        char path[48];
        snprintf(path, sizeof path, "utilisation.%s.minimum", windows[i].name);
        if (process->utilisation[i].accuracy > GCS_EXACT)
            set_string(json_object_get(object, "accuracy"), path,
                       gcs_accuracy_name(process->utilisation[i].accuracy));
    }
    json_t *findings = must_have(json_array());
    for (size_t i = 0; i < process->finding_count; i++) {
        const struct finding *finding = &process->findings[i];
        json_array_append_new(findings, json_pack("{s:s, s:s, s:s*}", "name", finding->name, "text",
                                                  finding->text, "advice", finding->advice));
    }
    json_object_set_new(object, "findings", findings);
}

json_t *json_of_process(const struct run_process *process) {
    const struct gcs_report *report = process->report;
    json_t *object = must_have(json_object());
    set_whole(object, "pid", report->pid);
    json_object_set_new(object, "argv", json_of_strings(report->argv, report->argc));
    set_string(object, "file", report->file);
    set_string(object, "runtime", report->runtime);
    set_string(object, "version", report->version);
    set_string(object, "collector", report->collector);
    add_status(object, report);
    json_object_set_new(object, "observed", json_boolean(!report->unobserved));
    set_string(object, "not_observed_because", report->unobserved);
    json_object_set_new(object, "complete", json_boolean(report->complete));
    set_whole(object, "lost_events", report->lost_events);
    set_whole(object, "started_unix_ms",
              report->unix_origin < 0 ? GCS_UNKNOWN : report->unix_origin / 1000000);
    add_statistics(object, &report->total);
    add_analysis(object, process);
    json_t *threads = must_have(json_array());
    for (size_t i = 0; i < report->thread_count; i++) {
        json_t *thread = must_have(json_object());
        set_whole(thread, "id", report->threads[i].thread);
        add_statistics(thread, &report->threads[i]);
        json_array_append_new(threads, thread);
    }
    json_object_set_new(object, "threads", threads);
    json_object_set_new(object, "notes", json_of_strings(report->notes, report->note_count));
    return object;
}

json_t *json_of_run(const struct run *run) {
    const struct gcs_report *command = run->command->report;
    const struct gcs_figures *figures = &command->total.figures;
    json_t *object = must_have(json_object());
    set_whole(object, "schema", GCS_JSON_SCHEMA);
    json_object_set_new(object, "command", json_of_strings(command->argv, command->argc));
    add_status(object, command);
    set_whole(object, "cpu_ns", gcs_whole(figures, GCS_TOTAL_CPU));
    set_whole(object, "elapsed_ns", gcs_whole(figures, GCS_TOTAL_ELAPSED));
    set_whole(object, "max_rss", gcs_whole(figures, GCS_BYTES_MAX_RSS));
    set_string(object, "no_collector_because", command->unobserved);
    json_object_set_new(object, "notes", json_of_strings(command->notes, command->note_count));
    json_t *processes = must_have(json_array());
    for (size_t i = 0; i < run->count; i++)
        json_array_append_new(processes, json_of_process(run->processes[i]));
    json_object_set_new(object, "processes", processes);
    return object;
}

json_t *json_of_text(const char *any_bytes) {
    char *valid = must_have(gcs_utf8_copy(gcs_text_of(any_bytes)));
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

json_t *json_extending(json_t *report) {
    return must_have(
        report ? json_copy(report)
               : json_pack("{s:i, s:[], s:[]}", "schema", GCS_JSON_SCHEMA, "command", "processes"));
}

void json_write(FILE *out, const json_t *value) {
    // ASCII only, so that no control character can reach a terminal.
    json_dumpf(value, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    fputc('\n', out);
}

static void write_report(struct output *output, const struct run *run) {
    json_t *report = json_of_run(run);
    json_write(output->destination.file, report);
    json_decref(report);
}

const struct output_format json_format = {
    .option = "json",
    .help = "write the report as JSON",
    .wants_utilisation = true,
    .report = write_report,
};
