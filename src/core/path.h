// The numbers in a report that are not rows of the field table, and the paths that name them.
#ifndef GCS_PATH_H
#define GCS_PATH_H

#include "core/report.h"

// A name follows each of these, and after a kind's name, a dot and one of its members.
#define GCS_COUNTERS_PATH "counters"
#define GCS_CAUSES_PATH "collections.causes"
#define GCS_KINDS_PATH "collections.kinds"

// A kind that never ran is not in a report, so this is how to ask for no major collection.
#define GCS_MAJORS_PATH "collections.major"

// A figure of one kind of collection. It has the unit, merge rule and accuracy of its `whole`.
struct gcs_kind_member {
    const char *name;
    enum gcs_field whole;
    size_t offset; // in gcs_kind_totals
};

// A row without a name ends the table.
extern const struct gcs_kind_member gcs_kind_members[];

// What follows `parent` and a dot at the start of `path`; NULL if nothing does.
const char *gcs_path_below(const char *path, const char *parent);

// The member that a path below GCS_KINDS_PATH ends in, with the name of its `kind`; or NULL.
const struct gcs_kind_member *gcs_kind_member_at(const char *path, struct gcs_text *kind);

// Each gives GCS_UNKNOWN for what was not measured.
int64_t gcs_kind_figure(const struct gcs_kind *kind, const struct gcs_kind_member *member);
int64_t gcs_major_count(const struct gcs_statistics *statistics);
int64_t gcs_counter(const struct gcs_statistics *statistics, const char *name);
// The whole number at any path, a field's included.
int64_t gcs_figure_at(const struct gcs_statistics *statistics, const char *path);

#endif
