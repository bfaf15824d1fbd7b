#include "core/path.h"

const struct gcs_kind_member gcs_kind_members[] = {
    {"count", GCS_COLLECTIONS_COUNT, offsetof(struct gcs_kind_totals, count)},
    {"pauses", GCS_PAUSES_COUNT, offsetof(struct gcs_kind_totals, pauses)},
    {"cpu_ns", GCS_GC_CPU, offsetof(struct gcs_kind_totals, cpu)},
    {"elapsed_ns", GCS_GC_ELAPSED, offsetof(struct gcs_kind_totals, elapsed)},
    {"max_pause_ns", GCS_PAUSES_MAX, offsetof(struct gcs_kind_totals, longest)},
    {"bytes", GCS_BYTES_COPIED, offsetof(struct gcs_kind_totals, bytes)},
    {0},
};

const char *gcs_path_below(const char *path, const char *parent) {
    size_t length = strlen(parent);
    bool is_below = strncmp(path, parent, length) == 0 && path[length] == '.' && path[length + 1];
    return is_below ? path + length + 1 : NULL;
}

const struct gcs_kind_member *gcs_kind_member_at(const char *path, struct gcs_text *kind) {
    const char *name = gcs_path_below(path, GCS_KINDS_PATH);
    const char *dot = name ? strrchr(name, '.') : NULL;
    for (const struct gcs_kind_member *member = gcs_kind_members; dot && member->name; member++)
        if (strcmp(dot + 1, member->name) == 0) {
            *kind = gcs_text_between(name, dot);
            return member;
        }
    return NULL;
}

int64_t gcs_kind_figure(const struct gcs_kind *kind, const struct gcs_kind_member *member) {
    int64_t figure = 0;
    memcpy(&figure, (const char *)&kind->totals + member->offset, sizeof figure);
    // A kind that is known only by its totals may well have paused.
    return member->whole == GCS_PAUSES_COUNT && figure == 0 ? GCS_UNKNOWN : figure;
}

// Known only if every collection was of a known kind.
int64_t gcs_major_count(const struct gcs_statistics *statistics) {
    int64_t all = 0;
    int64_t major = 0;
    for (size_t i = 0; i < statistics->kind_count; i++) {
        const struct gcs_kind_totals *totals = &statistics->kinds[i].totals;
        all = gcs_add(all, totals->count);
        major = gcs_add(major, totals->major ? totals->count : 0);
    }
    return all == gcs_whole(&statistics->figures, GCS_COLLECTIONS_COUNT) ? major : GCS_UNKNOWN;
}

static int64_t count_named(const struct gcs_count *counts, size_t length, const char *name) {
    for (size_t i = 0; i < length; i++)
        if (strcmp(counts[i].name, name) == 0)
            return counts[i].count;
    return GCS_UNKNOWN;
}

int64_t gcs_counter(const struct gcs_statistics *statistics, const char *name) {
    return count_named(statistics->counters, statistics->counter_count, name);
}

int64_t gcs_figure_at(const struct gcs_statistics *statistics, const char *path) {
    enum gcs_field field = gcs_field_find(path);
    if (field < GCS_FIELD_COUNT)
        return gcs_field_is_real(field) ? GCS_UNKNOWN : gcs_whole(&statistics->figures, field);
    if (strcmp(path, GCS_MAJORS_PATH) == 0)
        return gcs_major_count(statistics);
    const char *counter = gcs_path_below(path, GCS_COUNTERS_PATH);
    if (counter)
        return gcs_counter(statistics, counter);
    const char *cause = gcs_path_below(path, GCS_CAUSES_PATH);
    if (cause)
        return count_named(statistics->causes, statistics->cause_count, cause);
    struct gcs_text kind = {0};
    const struct gcs_kind_member *member = gcs_kind_member_at(path, &kind);
    for (size_t i = 0; member && i < statistics->kind_count; i++)
        if (gcs_text_equal(gcs_text_of(statistics->kinds[i].name), kind))
            return gcs_kind_figure(&statistics->kinds[i], member);
    return GCS_UNKNOWN;
}
