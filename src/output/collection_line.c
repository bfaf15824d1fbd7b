#include "output/collection_line.h"

#include "output/line.h"

static void add_string(struct line *line, const char *text) {
    while (*text)
        *line->end++ = *text++;
}

static void add_spaces(struct line *line, int64_t count) {
    for (; count > 0; count--)
        *line->end++ = ' ';
}

static void add_right(struct line *line, const char *before, struct gcs_string number,
                      bool is_rounded) {
    enum { NUMBER_WIDTH = 8 };
    add_string(line, before);
    add_spaces(line, NUMBER_WIDTH - (int64_t)gcs_text_width(number.text));
    add_string(line, !is_rounded ? "" : number.text[0] == '-' ? " " : "~");
    add_string(line, number.text);
}

// Returns its width.
static int64_t add_printable(struct line *line, struct gcs_text text) {
    const char *safe = gcs_printable(line->end, LINE_TEXT_MAX, text);
    line->end += strlen(safe);
    return (int64_t)gcs_text_width(safe);
}

static void add_slots(struct line *line, const char *label, const struct gcs_event *event,
                      enum gcs_value before, enum gcs_value after) {
    if (!gcs_event_has(event, before))
        return;
    add_string(line, label);
    add_string(line, gcs_format_whole(event->values[before]).text);
    LINE_ADD(line, " -> ");
    add_string(line, gcs_format_whole(gcs_event_get(event, after)).text);
}

static void add_sizes(struct line *line, const struct gcs_process *process,
                      const struct gcs_event *event) {
    bool is_rounded = process->accuracy[GCS_BYTES_MAX_HEAP] == GCS_COARSE;
    if (gcs_event_has(event, GCS_HEAP_BEFORE) || gcs_event_has(event, GCS_HEAP_AFTER)) {
        add_right(line, "  ", gcs_format_size(gcs_event_get(event, GCS_HEAP_BEFORE)), is_rounded);
        add_right(line, " -> ", gcs_format_size(gcs_event_get(event, GCS_HEAP_AFTER)), is_rounded);
    } else if (gcs_event_has(event, GCS_ALLOCATED)) {
        add_right(line, "  allocated ", gcs_format_size(event->values[GCS_ALLOCATED]), is_rounded);
    }
    if (gcs_event_has(event, GCS_PROMOTED))
        add_right(line, "  promoted ", gcs_format_size(event->values[GCS_PROMOTED]), is_rounded);
    add_slots(line, "  live ", event, GCS_LIVE_SLOTS_BEFORE, GCS_LIVE_SLOTS_AFTER);
    add_slots(line, "  free ", event, GCS_FREE_SLOTS_BEFORE, GCS_FREE_SLOTS_AFTER);
}

// Whose it is, when it began, and its number.
static void add_identity(struct line *line, const struct gcs_process *process,
                         const struct gcs_event *collection) {
    LINE_ADD(line, "[");
    add_printable(line, gcs_text_of(process->details[GCS_DETAIL_RUNTIME]));
    if (process->pid >= 0) {
        LINE_ADD(line, " ");
        line_add_whole(line, process->pid);
    }
    if (gcs_event_has(collection, GCS_THREAD) && process->thread_count > 1) {
        LINE_ADD(line, "/");
        line_add_whole(line, collection->values[GCS_THREAD]);
    }
    LINE_ADD(line, "]");
    if (gcs_event_has(collection, GCS_TIME)) {
        int64_t since = gcs_excess(collection->values[GCS_TIME], gcs_process_origin(process));
        add_right(line, " ", gcs_format_fixed((double)since / 1e9, 3), false);
        LINE_ADD(line, " s");
    }
    LINE_ADD(line, "  #");
    const char *number = line->end;
    line_add_whole(line, gcs_event_has(collection, GCS_SERIAL)
                             ? collection->values[GCS_SERIAL]
                             : gcs_summary_get(&process->total, GCS_COLLECTIONS_COUNT));
    add_spaces(line, 4 - (line->end - number));
}

// So that the columns stay in line, as far as the kinds have been declared.
static int64_t kind_width(const struct gcs_summary *summary) {
    enum { LEAST = 7, MOST = 14 };
    int64_t width = LEAST;
    for (size_t i = 0; i < summary->kind_count; i++)
        width = gcs_max(width, summary->kind_names[i].length);
    return gcs_min(width, MOST);
}

void print_collection_line(FILE *out, const struct gcs_process *process,
                           const struct gcs_event *collection, struct gcs_style style) {
    struct line line;
    line_start(&line);
    add_string(&line, gcs_dim(style));
    add_identity(&line, process, collection);
    add_string(&line, gcs_plain(style));
    LINE_ADD(&line, " ");
    add_string(&line, collection->flags & GCS_MAJOR ? gcs_bold(style) : "");
    add_spaces(&line, kind_width(&process->total) - add_printable(&line, collection->name));
    add_string(&line, gcs_plain(style));
    add_right(&line, " ", gcs_format_duration(gcs_event_get(collection, GCS_ELAPSED), style),
              process->accuracy[GCS_PAUSES_TOTAL] == GCS_COARSE);
    add_sizes(&line, process, collection);
    if (collection->cause.length > 0) {
        LINE_ADD(&line, "  (");
        add_printable(&line, collection->cause);
        LINE_ADD(&line, ")");
    }
    add_string(&line, collection->flags & GCS_FORCED ? "  +forced" : "");
    add_string(&line, collection->flags & GCS_COMPACTED ? "  +compacted" : "");
    add_string(&line, collection->flags & GCS_IMMEDIATE_SWEEP ? "  +immediate_sweep" : "");
    LINE_ADD(&line, "\n");
    line_write(&line, out);
}
