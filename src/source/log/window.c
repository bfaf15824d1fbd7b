#include "source/log/window.h"

#include "runtimes/scan.h"
#include "system/quantity.h"

static bool parse_calendar(const char *text, int64_t *time) {
    struct tm date = {.tm_isdst = -1};
    const char *rest = strptime(text, "%Y-%m-%d", &date);
    if (rest && (*rest == 'T' || *rest == ' '))
        rest = strptime(rest + 1, "%H:%M", &date);
    int64_t seconds = 0;
    if (rest && *rest == ':' && scan_is_digit(*++rest))
        seconds = scan_take_scaled(&rest, GCS_SECOND);
    struct tm zone = {0};
    bool has_zone = rest && *rest != '\0';
    if (has_zone)
        rest = strptime(rest, "%z", &zone);
    if (!rest || *rest != '\0' || seconds < 0 || seconds > 61 * GCS_SECOND)
        return false;
    int64_t minute =
        scan_multiply(has_zone ? timegm(&date) - zone.tm_gmtoff : mktime(&date), GCS_SECOND);
    *time = minute + seconds;
    return minute >= 0;
}

bool parse_bound(const char *text, struct log_bound *bound, struct problem *problem) {
    *bound = (struct log_bound){BOUND_NONE, 0};
    if (!text)
        return true;
    bool is_date = strspn(text, "0123456789") == 4 && text[4] == '-';
    bound->kind = is_date ? BOUND_CALENDAR : BOUND_UPTIME;
    if (!is_date)
        return parse_duration(text, &bound->time, problem);
    return parse_calendar(text, &bound->time) ||
           fail(problem, "'%s' is not a date and time such as 2025-03-01T14:30:00", text);
}

// On the run's own clock.
static int64_t place(const struct log_window *window, struct log_bound bound, int64_t otherwise) {
    if (bound.kind == BOUND_NONE)
        return otherwise;
    int64_t offset = bound.kind == BOUND_UPTIME ? window->origin : -window->calendar_offset;
    return offset < 0 ? bound.time + offset : gcs_add(bound.time, offset);
}

static void note_time(struct log_window *window, const struct gcs_event *event) {
    int64_t time = event->values[GCS_TIME];
    if (!window->has_calendar && gcs_event_has(event, GCS_UNIX_TIME)) {
        window->has_calendar = true;
        window->calendar_offset = event->values[GCS_UNIX_TIME] - time;
    }
    if (event->type == GCS_EVENT_PID)
        return;
    if (!window->has_time) {
        // A log that was cut still counts its uptime from the start.
        bool begins = event->type == GCS_EVENT_PHASE && event->subject < GCS_PHASE_EXIT;
        window->origin = begins || time > SCAN_UPTIME_MAX ? time : 0;
        window->first = time;
        window->has_time = true;
    }
    int64_t elapsed = event->type == GCS_EVENT_TALLY ? 0 : gcs_event_get(event, GCS_ELAPSED);
    window->last = gcs_max(window->last, gcs_add(time, gcs_max(elapsed, 0)));
    window->inside =
        time >= place(window, window->from, 0) && time < place(window, window->to, INT64_MAX);
}

static void send_span(const struct log_window *window) {
    int64_t from = gcs_max(window->first, place(window, window->from, 0));
    int64_t to = gcs_min(window->last, place(window, window->to, INT64_MAX));
    if (!window->has_time || from > to)
        return;
    gcs_send_phase(window->target, GCS_PHASE_MUT, from, GCS_UNKNOWN);
    gcs_send_phase(window->target, GCS_PHASE_END, to, GCS_UNKNOWN);
}

static bool can_place(const struct log_window *window, struct problem *problem) {
    if (!window->has_time)
        return fail(problem, "it has no time stamps for --from or --to");
    return window->has_calendar ||
           (window->from.kind != BOUND_CALENDAR && window->to.kind != BOUND_CALENDAR) ||
           fail(problem,
                "it has no dates; give --from and --to as times since the start, such as 90s");
}

// What has no time of its own goes with the last event that had one.
static bool belongs(const struct log_window *window, const struct gcs_event *event,
                    struct problem *problem) {
    switch (event->type) {
    case GCS_EVENT_PHASE:
    case GCS_EVENT_FINISHED:
        return false;
    case GCS_EVENT_COLLECTION:
    case GCS_EVENT_PAUSE:
        return can_place(window, problem) && window->inside;
    case GCS_EVENT_TALLY:
    case GCS_EVENT_FIGURE:
    case GCS_EVENT_COUNTER:
        return !(event->flags & GCS_TOTAL) &&
               (window->inside || gcs_event_get(event, GCS_AMOUNT) == 0);
    case GCS_EVENT_CONCURRENT:
    case GCS_EVENT_SPAN:
    case GCS_EVENT_SAMPLE:
        return window->inside;
    default:
        return true;
    }
}

void window_pass(struct log_window *window, const struct gcs_event *event,
                 struct problem *problem) {
    if (gcs_event_has(event, GCS_TIME))
        note_time(window, event);
    if (event->type == GCS_EVENT_CLOSE)
        send_span(window);
    if (belongs(window, event, problem))
        gcs_send(window->target, event);
}
