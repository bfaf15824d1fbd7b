#include "runtimes/jvm/log_decorations.h"

#include <stdlib.h>

#include "runtimes/scan.h"

/*!include:re2c "runtimes/scan.rules" */

static void add_milliseconds(struct log_moment *moment, int64_t time) {
    int64_t *clock = time > SCAN_UPTIME_MAX ? &moment->calendar : &moment->uptime;
    if (*clock < 0)
        *clock = time;
}

// Nanoseconds count from the JVM's start or from the system's, and only a coarser uptime tells.
static void add_nanoseconds(struct log_moment *moment, int64_t time) {
    if (time >= 0 && (moment->uptime < 0 || llabs(time - moment->uptime) < 2 * GCS_MILLISECOND))
        moment->uptime = time;
}

// Most logs have the default decorators, and one pass over those is twice as quick as the rules.
static bool read_defaults(const char *cursor, int64_t *uptime) {
    if (*cursor++ != '[' || !scan_is_digit(*cursor))
        return false;
    int64_t time = scan_take_scaled(&cursor, GCS_SECOND);
    const char *marker;
    /*!local:re2c
        "s][info][" { *uptime = time; return true; }
        * { return false; }
    */
}

void read_decorations(const char *line, const char *message, struct decorations *found) {
    static const struct decorations none = {{GCS_UNKNOWN, GCS_UNKNOWN}, GCS_UNKNOWN, false};
    *found = none;
    if (read_defaults(line, &found->moment.uptime))
        return;
    int64_t nanoseconds = GCS_UNKNOWN;
    for (const char *cursor = line; cursor + 1 < message;) {
        const char *marker, *value = cursor + 1;
        /*!re2c
            close = " "* "]";
            "[" calendar close { found->moment.calendar = scan_calendar(value); continue; }
            "[" decimal "s" close {
                found->moment.uptime = scan_scaled(value, GCS_SECOND);
                continue;
            }
            "[" whole "ms" close {
                add_milliseconds(&found->moment, scan_scaled(value, GCS_MILLISECOND));
                continue;
            }
            "[" whole "ns" close { nanoseconds = scan_whole(value); continue; }
            "[" whole close {
                found->owner_is_pid = found->owner >= 0;
                found->owner = found->owner_is_pid ? found->owner : scan_whole(value);
                continue;
            }
            // Only the tags come after the level.
            "[info]" / "[" { goto done; }
            "[" [^[\]\n]* "]" { continue; }
            * { *found = none; nanoseconds = GCS_UNKNOWN; continue; }
        */
    }

done:
    add_nanoseconds(&found->moment, nanoseconds);
}
