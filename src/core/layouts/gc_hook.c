// The line that the Ruby script gc_hook.rb prints for each collection.
#include <inttypes.h>

#include "core/layouts/familiar.h"

static int64_t calendar_time(const struct gcs_process *process, const struct gcs_event *event) {
    return gcs_event_has(event, GCS_UNIX_TIME)
               ? event->values[GCS_UNIX_TIME]
               : gcs_process_unix_time(process, gcs_event_get(event, GCS_TIME));
}

// A double cannot hold today's date to the microsecond and round it too.
static struct gcs_string hook_timestamp(int64_t unix_time) {
    struct gcs_string result = {"-"};
    if (unix_time >= 0)
        snprintf(result.text, sizeof result.text, "%" PRId64 ".%06" PRId64, unix_time / GCS_SECOND,
                 unix_time % GCS_SECOND / GCS_MICROSECOND);
    return result;
}

static struct gcs_string hook_slots(const struct gcs_event *event, enum gcs_value which) {
    return gcs_format_digits(gcs_event_get(event, which));
}

void gcs_print_gc_hook(FILE *out, const struct gcs_process *process,
                       const struct gcs_event *collection) {
    int64_t number = gcs_event_has(collection, GCS_SERIAL)
                         ? collection->values[GCS_SERIAL]
                         : gcs_summary_get(&process->total, GCS_COLLECTIONS_COUNT);
    char cause[128] = "-";
    if (collection->cause.length > 0)
        gcs_printable(cause, sizeof cause, collection->cause);
    fprintf(out, "[%s:%4s] %s (%13s) took %ss (%ss cpu)  live: %8s -> %8s  free: %8s -> %8s%s\n",
            hook_timestamp(calendar_time(process, collection)).text, gcs_format_digits(number).text,
            collection->flags & GCS_MAJOR ? "MAJOR GC" : "minor gc", cause,
            gcs_format_in(gcs_event_get(collection, GCS_ELAPSED), GCS_SECOND, 3).text,
            gcs_format_in(gcs_event_get(collection, GCS_CPU), GCS_SECOND, 3).text,
            hook_slots(collection, GCS_LIVE_SLOTS_BEFORE).text,
            hook_slots(collection, GCS_LIVE_SLOTS_AFTER).text,
            hook_slots(collection, GCS_FREE_SLOTS_BEFORE).text,
            hook_slots(collection, GCS_FREE_SLOTS_AFTER).text,
            collection->flags & GCS_IMMEDIATE_SWEEP ? "   +immediate_sweep" : "");
}
