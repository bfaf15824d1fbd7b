#include <math.h>

#include "output/comparison.h"
#include "output/json.h"
#include "system/memory.h"

static void set_finite(json_t *object, const char *key, double value) {
    if (isfinite(value))
        json_object_set_new(object, key, json_real(value));
}

json_t *json_of_change(const char *metric, struct change change) {
    json_t *object = must_have(json_object());
    json_object_set_new(object, "metric", json_of_text(metric));
    set_finite(object, "ratio", change.ratio);
    set_finite(object, "low", change.low);
    set_finite(object, "high", change.high);
    json_object_set_new(object, "verdict", json_string(verdict_name(change.verdict)));
    json_object_set_new(object, "tested", json_boolean(!isnan(change.low)));
    return object;
}

static json_t *json_of_subject(const struct comparison *comparison, const struct subject *subject) {
    json_t *metrics = must_have(json_object());
    for (size_t i = 0; i < comparison->metric_count; i++) {
        const struct sample *sample = &subject->samples[i];
        if (sample->count == 0)
            continue;
        json_t *figures = must_have(json_pack("{s:f, s:f, s:f}", "mean", sample->mean, "min",
                                              sample->min, "max", sample->max));
        set_finite(figures, "stddev", sample_deviation(sample));
        if (subject->accuracy[i] != GCS_EXACT)
            json_object_set_new(figures, "accuracy",
                                json_string(gcs_accuracy_name(subject->accuracy[i])));
        json_object_set_new(metrics, comparison->metrics[i].metric.path, figures);
    }
    return json_pack("{s:o, s:I, s:o}", "name", json_of_text(subject->name), "runs",
                     (json_int_t)subject->runs, "metrics", metrics);
}

void comparison_write_json(FILE *out, const struct comparison *comparison, struct gcs_style style) {
    (void)style;
    json_t *subjects = must_have(json_array());
    json_t *changes = must_have(json_array());
    for (size_t subject = 0; subject < comparison->subject_count; subject++) {
        json_array_append_new(subjects,
                              json_of_subject(comparison, &comparison->subjects[subject]));
        for (size_t metric = 0; subject > 0 && metric < comparison->metric_count; metric++) {
            struct change change = comparison_change(comparison, subject, metric);
            if (isnan(change.ratio))
                continue;
            json_t *object = json_of_change(comparison->metrics[metric].metric.path, change);
            json_object_set_new(object, "subject", json_integer((json_int_t)subject));
            json_array_append_new(changes, object);
        }
    }
    json_t *report =
        json_extending(comparison->subjects[comparison->subject_count - 1].last_report);
    json_object_set_new(report, "subjects", subjects);
    json_object_set_new(report, "comparisons", changes);
    json_write(out, report);
    json_decref(report);
}
