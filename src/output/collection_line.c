#include "output/collection_line.h"

#include <inttypes.h>

static void print_right(FILE *out, const char *before, const char *text, int width) {
    int padding = width - (int)gcs_text_width(text);
    fprintf(out, "%s%*s%s", before, padding > 0 ? padding : 0, "", text);
}

static void print_slots(FILE *out, const char *label, const struct gcs_event *event,
                        enum gcs_value before, enum gcs_value after) {
    if (gcs_event_has(event, before))
        fprintf(out, "  %s %s -> %s", label, gcs_format_whole(event->values[before]).text,
                gcs_format_whole(gcs_event_get(event, after)).text);
}

static void print_sizes(FILE *out, const struct gcs_event *event) {
    if (gcs_event_has(event, GCS_HEAP_BEFORE) || gcs_event_has(event, GCS_HEAP_AFTER)) {
        print_right(out, "  ", gcs_format_size(gcs_event_get(event, GCS_HEAP_BEFORE)).text, 8);
        print_right(out, " -> ", gcs_format_size(gcs_event_get(event, GCS_HEAP_AFTER)).text, 8);
    } else if (gcs_event_has(event, GCS_ALLOCATED)) {
        print_right(out, "  allocated ", gcs_format_size(event->values[GCS_ALLOCATED]).text, 8);
    }
    if (gcs_event_has(event, GCS_PROMOTED))
        print_right(out, "  promoted ", gcs_format_size(event->values[GCS_PROMOTED]).text, 8);
    print_slots(out, "live", event, GCS_LIVE_SLOTS_BEFORE, GCS_LIVE_SLOTS_AFTER);
    print_slots(out, "free", event, GCS_FREE_SLOTS_BEFORE, GCS_FREE_SLOTS_AFTER);
}

void print_collection_line(FILE *out, const struct gcs_process *process,
                           const struct gcs_event *collection, struct gcs_style style) {
    char text[128];
    fprintf(out, "%s[%s", gcs_dim(style),
            gcs_printable(text, sizeof text, gcs_text_of(process->details[GCS_DETAIL_RUNTIME])));
    if (process->pid >= 0)
        fprintf(out, " %" PRId64, process->pid);
    if (gcs_event_has(collection, GCS_THREAD) && process->thread_count > 1)
        fprintf(out, "/%" PRId64, collection->values[GCS_THREAD]);
    fputc(']', out);
    if (gcs_event_has(collection, GCS_TIME)) {
        int64_t since = gcs_excess(collection->values[GCS_TIME], gcs_process_origin(process));
        fprintf(out, " %8s s", gcs_format_fixed((double)since / 1e9, 3).text);
    }
    int64_t number = gcs_event_has(collection, GCS_SERIAL)
                         ? collection->values[GCS_SERIAL]
                         : gcs_summary_get(&process->total, GCS_COLLECTIONS_COUNT);
    fprintf(out, "  #%-4" PRId64 "%s %s%-7s%s", number, gcs_plain(style),
            collection->flags & GCS_MAJOR ? gcs_bold(style) : "",
            gcs_printable(text, sizeof text, collection->name), gcs_plain(style));
    print_right(out, " ", gcs_format_duration(gcs_event_get(collection, GCS_ELAPSED), style).text,
                8);
    print_sizes(out, collection);
    if (collection->cause.length > 0)
        fprintf(out, "  (%s)", gcs_printable(text, sizeof text, collection->cause));
    fprintf(out, "%s%s%s\n", collection->flags & GCS_FORCED ? "  +forced" : "",
            collection->flags & GCS_COMPACTED ? "  +compacted" : "",
            collection->flags & GCS_IMMEDIATE_SWEEP ? "  +immediate_sweep" : "");
}
