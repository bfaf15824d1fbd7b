// The reports of other tools, whose form people's scripts rely on, and what they have in common.
// They have no place for an accuracy mark, and print "-" for a figure that was not measured.
#ifndef GCS_LAYOUTS_FAMILIAR_H
#define GCS_LAYOUTS_FAMILIAR_H

#include <stdio.h>

#include "core/clock.h"
#include "core/format.h"
#include "core/report.h"

void gcs_print_racket(FILE *out, const struct gcs_report *report, struct gcs_style style);
void gcs_print_mlton(FILE *out, const struct gcs_report *report, struct gcs_style style);
void gcs_print_idris(FILE *out, const struct gcs_report *report, struct gcs_style style);
void gcs_print_olly(FILE *out, const struct gcs_report *report, struct gcs_style style);
void gcs_print_olly_json(FILE *out, const struct gcs_report *report, struct gcs_style style);

// Reads `process` only for what the event lacks: GCS_SERIAL or GCS_UNIX_TIME.
void gcs_print_gc_hook(FILE *out, const struct gcs_process *process,
                       const struct gcs_event *collection);

// The phases, for a layout with room for one clock. It is the clock of the report's rates: CPU time
// where that is known. Each may be GCS_UNKNOWN.
struct gcs_phase_times {
    bool is_cpu;
    int64_t init, mut, gc, exit, total;
};

struct gcs_phase_times gcs_phase_times(const struct gcs_figures *figures);

// Several kinds of collection as one row. A figure is unknown if a kind that ran lacks it.
struct gcs_kind_group {
    int64_t count, cpu, elapsed, bytes;
};

typedef bool gcs_kind_test(const struct gcs_kind *kind);

bool gcs_kind_is_minor(const struct gcs_kind *kind);
bool gcs_kind_is_major(const struct gcs_kind *kind);
struct gcs_kind_group gcs_group_kinds(const struct gcs_statistics *statistics,
                                      gcs_kind_test *belongs);

// Each of these keeps a negative number, which was not measured, negative.

// A ratio over zero is 0.
double gcs_ratio(int64_t over, int64_t under);
// Rounds down.
int64_t gcs_whole_units(int64_t amount, int64_t unit);
// Stops at INT64_MAX.
int64_t gcs_round_down(double number);
int64_t gcs_round(double number);

struct gcs_string gcs_format_digits(int64_t number); // 1234567
struct gcs_string gcs_format_in(int64_t amount, int64_t unit, int decimals);
struct gcs_string gcs_format_percent(int64_t part, int64_t whole, int decimals); // without the %

#endif
