#include "core/field.h"

#include <string.h>

const struct gcs_field_info gcs_fields[GCS_FIELD_COUNT] = {
#define GCS_FIELD_INFO(id, path, unit, merge, help) {path, GCS_##unit, GCS_##merge, help},
    GCS_FIELDS(GCS_FIELD_INFO)
#undef GCS_FIELD_INFO
};

enum gcs_field gcs_field_find(const char *path) {
    enum gcs_field field = 0;
    while (field < GCS_FIELD_COUNT && strcmp(gcs_fields[field].path, path) != 0)
        field++;
    return field;
}

const char *gcs_accuracy_name(enum gcs_accuracy accuracy) {
    static const char *const names[GCS_ACCURACY_COUNT] = {
        [GCS_ABSENT] = "absent",           [GCS_EXACT] = "exact",
        [GCS_LOWER_BOUND] = "lower-bound", [GCS_UPPER_BOUND] = "upper-bound",
        [GCS_ESTIMATE] = "estimate",       [GCS_COARSE] = "coarse",
    };
    return names[accuracy];
}

enum gcs_accuracy gcs_accuracy_combine(enum gcs_accuracy a, enum gcs_accuracy b) {
    if (a <= GCS_EXACT)
        return b == GCS_ABSENT ? GCS_EXACT : b;
    return b <= GCS_EXACT || a == b ? a : GCS_ESTIMATE;
}

enum gcs_accuracy gcs_accuracy_invert(enum gcs_accuracy accuracy) {
    if (accuracy == GCS_LOWER_BOUND)
        return GCS_UPPER_BOUND;
    return accuracy == GCS_UPPER_BOUND ? GCS_LOWER_BOUND : accuracy;
}
