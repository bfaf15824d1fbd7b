#include "analysis/metric.h"

#include <math.h>
#include <stdio.h>

#include "analysis/utilisation.h"
#include "core/path.h"

// The numbers in a report that are not in the field table.
static const struct metric other_metrics[] = {
    {"lost_events", GCS_NUMBER, GCS_SUM, false}, {GCS_MAJORS_PATH, GCS_NUMBER, GCS_SUM, false},
    {"cpu_ns", GCS_NANOSECONDS, GCS_SUM, true},  {"elapsed_ns", GCS_NANOSECONDS, GCS_SUM, true},
    {"max_rss", GCS_BYTES, GCS_PEAK, true},
};

enum {
    FIRST_WINDOW = GCS_FIELD_COUNT + GCS_COUNT_OF(other_metrics),
    NAMED_METRICS = FIRST_WINDOW + WINDOW_COUNT,
};

struct metric metric_of_field(enum gcs_field field) {
    struct metric metric = {.unit = gcs_fields[field].unit, .merge = gcs_fields[field].merge};
    snprintf(metric.path, sizeof metric.path, "%s", gcs_fields[field].path);
    return metric;
}

static struct metric named_metric(size_t index) {
    if (index < GCS_FIELD_COUNT)
        return metric_of_field((enum gcs_field)index);
    if (index < FIRST_WINDOW)
        return other_metrics[index - GCS_FIELD_COUNT];
    struct metric metric = {.unit = GCS_SHARE, .merge = GCS_DERIVED};
    snprintf(metric.path, sizeof metric.path, "utilisation.%s.minimum",
             windows[index - FIRST_WINDOW].name);
    return metric;
}

// The edits that turn `typed` into `known`. Leaving out the start or the end of `known` is cheap,
// so that "p99" finds "pauses.p99_ns".
static int64_t spelling_distance(const char *typed, const char *known) {
    enum { EDIT = 8, OMISSION = 1 };
    int64_t row[sizeof(struct metric)];
    size_t length = strlen(known);
    for (size_t j = 0; j <= length; j++)
        row[j] = (int64_t)j * OMISSION;
    for (; *typed; typed++) {
        int64_t diagonal = row[0];
        row[0] += EDIT;
        for (size_t j = 1; j <= length; j++) {
            int64_t replaced = diagonal + (*typed == known[j - 1] ? 0 : EDIT);
            diagonal = row[j];
            row[j] = gcs_min(gcs_min(replaced, row[j] + EDIT),
                             row[j - 1] + (typed[1] ? EDIT : OMISSION));
        }
    }
    return row[length];
}

static bool fail_with_nearest(const char *path, struct problem *problem) {
    struct metric nearest = named_metric(0);
    for (size_t i = 1; i < NAMED_METRICS; i++) {
        struct metric other = named_metric(i);
        if (spelling_distance(path, other.path) < spelling_distance(path, nearest.path))
            nearest = other;
    }
    return fail(problem, "there is no figure '%s'; did you mean '%s'?", path, nearest.path);
}

// The field of which the figure is a part; GCS_FIELD_COUNT if there is none.
static enum gcs_field whole_of(const char *path) {
    if (gcs_path_below(path, GCS_CAUSES_PATH) || strcmp(path, GCS_MAJORS_PATH) == 0)
        return GCS_COLLECTIONS_COUNT;
    struct gcs_text kind;
    const struct gcs_kind_member *member = gcs_kind_member_at(path, &kind);
    return member ? member->whole : GCS_FIELD_COUNT;
}

bool metric_parse(struct metric *metric, struct gcs_text path, struct problem *problem) {
    *metric = (struct metric){.unit = GCS_NUMBER, .merge = GCS_SUM};
    snprintf(metric->path, sizeof metric->path, "%.*s", (int)path.length, path.bytes);
    for (size_t i = 0; i < NAMED_METRICS; i++) {
        struct metric known = named_metric(i);
        if (strcmp(known.path, metric->path) == 0) {
            *metric = known;
            return true;
        }
    }
    enum gcs_field whole = whole_of(metric->path);
    if (whole != GCS_FIELD_COUNT) {
        metric->unit = gcs_fields[whole].unit;
        metric->merge = gcs_fields[whole].merge;
        return true;
    }
    if (gcs_path_below(metric->path, GCS_KINDS_PATH))
        return fail(problem, "there is no figure '%s'; a kind's are like '%s.major.count'",
                    metric->path, GCS_KINDS_PATH);
    if (!gcs_path_below(metric->path, GCS_COUNTERS_PATH))
        return fail_with_nearest(metric->path, problem);
    metric->unit = gcs_counter_unit(metric->path);
    return true;
}

static const json_t *find_kind(const json_t *process, struct gcs_text name) {
    const json_t *kinds = json_object_get(json_object_get(process, "collections"), "kinds");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        const json_t *kind = json_array_get(kinds, i);
        if (gcs_text_equal(gcs_text_of(json_string_value(json_object_get(kind, "name"))), name))
            return kind;
    }
    return NULL;
}

// A key may have dots in it, as "System.gc()" has, so the whole rest is tried at each step.
static const json_t *find_path(const json_t *object, const char *path) {
    for (;;) {
        const json_t *value = json_object_get(object, path);
        size_t length = strcspn(path, ".");
        if (value || !path[length])
            return value;
        char key[sizeof(struct metric)];
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        object = json_object_get(object, key);
        path += length + 1;
    }
}

struct reading metric_read(const struct metric *metric, const json_t *holder) {
    struct gcs_text kind = {0};
    const struct gcs_kind_member *member = gcs_kind_member_at(metric->path, &kind);
    const json_t *value = member ? json_object_get(find_kind(holder, kind), member->name)
                                 : find_path(holder, metric->path);
    if (!json_is_number(value) || json_number_value(value) < 0)
        return (struct reading){0, GCS_ABSENT};
    struct reading reading = {json_number_value(value), GCS_EXACT};
    enum gcs_field whole = whole_of(metric->path);
    const char *labelled = whole == GCS_FIELD_COUNT ? metric->path : gcs_fields[whole].path;
    const char *label =
        json_string_value(json_object_get(json_object_get(holder, "accuracy"), labelled));
    for (enum gcs_accuracy accuracy = GCS_EXACT; label && accuracy < GCS_ACCURACY_COUNT; accuracy++)
        if (strcmp(label, gcs_accuracy_name(accuracy)) == 0)
            reading.accuracy = accuracy;
    return reading;
}

bool was_observed(const json_t *process) {
    return !json_is_false(json_object_get(process, "observed"));
}

const json_t *busiest_process(const json_t *report) {
    struct metric gc_time = metric_of_field(GCS_GC_ELAPSED);
    const json_t *processes = json_object_get(report, "processes");
    const json_t *busiest = NULL;
    for (size_t i = 0; i < json_array_size(processes); i++) {
        const json_t *process = json_array_get(processes, i);
        if (was_observed(process) && (!busiest || metric_read(&gc_time, process).value >
                                                      metric_read(&gc_time, busiest).value))
            busiest = process;
    }
    return busiest;
}

bool has_lost_events(const json_t *process) {
    return json_number_value(json_object_get(process, "lost_events")) > 0;
}

// Absent for other metrics, and for a log, which has no command.
static struct reading read_from_command(const struct metric *metric, const json_t *report) {
    enum gcs_field field = gcs_field_find(metric->path);
    struct metric own = *metric;
    if (!own.of_command)
        snprintf(own.path, sizeof own.path, "%s",
                 field == GCS_TOTAL_CPU       ? "cpu_ns"
                 : field == GCS_TOTAL_ELAPSED ? "elapsed_ns"
                 : field == GCS_BYTES_MAX_RSS ? "max_rss"
                                              : "");
    return metric_read(&own, report);
}

struct reading metric_read_whole(const struct metric *metric, const json_t *report) {
    struct reading whole = read_from_command(metric, report);
    if (whole.accuracy != GCS_ABSENT || metric->of_command)
        return whole;
    if (metric->merge == GCS_DERIVED)
        return metric_read(metric, busiest_process(report));
    const json_t *processes = json_object_get(report, "processes");
    bool is_partial = false;
    for (size_t i = 0; i < json_array_size(processes); i++) {
        const json_t *process = json_array_get(processes, i);
        struct reading part = metric_read(metric, process);
        is_partial |= !was_observed(process);
        if (part.accuracy == GCS_ABSENT)
            continue;
        whole.value =
            metric->merge == GCS_SUM ? whole.value + part.value : fmax(whole.value, part.value);
        whole.accuracy = gcs_accuracy_combine(whole.accuracy, part.accuracy);
    }
    if (is_partial && whole.accuracy != GCS_ABSENT)
        whole.accuracy = gcs_accuracy_combine(whole.accuracy, GCS_LOWER_BOUND);
    return whole;
}
