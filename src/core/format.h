// Numbers as people read them. Nothing here depends on the locale.
#ifndef GCS_FORMAT_H
#define GCS_FORMAT_H

#include "core/figures.h"

struct gcs_style {
    bool colour;
    bool unicode;
    size_t width; // of the terminal; 0 if there is none
};

// Returned by value, so that a call can stand in a printf: gcs_format_size(n).text.
struct gcs_string {
    char text[64];
};

// Each gives "-" for a negative number, which is one that was not measured.
struct gcs_string gcs_format_whole(int64_t number);                                 // 1,234,567
struct gcs_string gcs_format_fixed(double number, int decimals);                    // 1234.50
struct gcs_string gcs_format_size(int64_t bytes);                                   // 1.18 MiB
struct gcs_string gcs_format_share(double share);                                   // 16.0%
struct gcs_string gcs_format_duration(int64_t nanoseconds, struct gcs_style style); // 21.4 ms
struct gcs_string gcs_format_unit(double number, enum gcs_unit unit, struct gcs_style style);

// The sign that stands before a bound or an estimate; empty for an exact figure.
const char *gcs_accuracy_mark(enum gcs_accuracy accuracy, struct gcs_style style);
struct gcs_string gcs_format_marked(struct gcs_string number, enum gcs_accuracy accuracy,
                                    struct gcs_style style);

// A field in its own unit, with its mark.
struct gcs_string gcs_format_field(const struct gcs_figures *figures, enum gcs_field field,
                                   struct gcs_style style);

// One character of a sparkline, for a height from 0 to 1.
const char *gcs_bar(double height, struct gcs_style style);

// Terminal codes, each empty without colour.
static inline const char *gcs_bold(struct gcs_style style) { return style.colour ? "\033[1m" : ""; }
static inline const char *gcs_dim(struct gcs_style style) { return style.colour ? "\033[2m" : ""; }
static inline const char *gcs_alert(struct gcs_style style) {
    return style.colour ? "\033[33m" : "";
}
static inline const char *gcs_plain(struct gcs_style style) {
    return style.colour ? "\033[0m" : "";
}

#endif
