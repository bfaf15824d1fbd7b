// Lets through only the part of a run between --from and --to.
#ifndef SOURCE_LOG_WINDOW_H
#define SOURCE_LOG_WINDOW_H

#include "core/stream.h"
#include "system/problem.h"

struct log_bound {
    enum { BOUND_NONE, BOUND_UPTIME, BOUND_CALENDAR } kind;
    int64_t time;
};

// A time since the run began, such as 90s, or a date and time, local unless it gives its zone.
bool parse_bound(const char *text, struct log_bound *bound, struct problem *problem);

// Set the first three members, and leave the rest zero.
struct log_window {
    struct log_bound from, to;
    struct gcs_stream *target;

    bool has_time, has_calendar, inside;
    int64_t origin, calendar_offset;
    int64_t first, last; // the span of the whole run
};

// Fails if the run has no clock that the bounds can be set against.
void window_pass(struct log_window *window, const struct gcs_event *event, struct problem *problem);

#endif
