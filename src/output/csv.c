// A row for each collection, as it comes. A cell is empty where nothing was measured.
#include "output/line.h"
#include "output/output.h"

static const struct {
    const char *name;
    enum gcs_value value;
} value_columns[] = {
    {"elapsed_ns", GCS_ELAPSED},    {"cpu_ns", GCS_CPU},          {"heap_before", GCS_HEAP_BEFORE},
    {"heap_after", GCS_HEAP_AFTER}, {"committed", GCS_COMMITTED}, {"allocated", GCS_ALLOCATED},
    {"collected", GCS_COLLECTED},   {"copied", GCS_COPIED},       {"promoted", GCS_PROMOTED},
};

static void write_heading(struct output *output) {
    FILE *out = output->destination.file;
    fputs("process,pid,runtime,thread,time_ns,unix_time_ms,kind,cause,count,major,forced", out);
    for (size_t i = 0; i < GCS_COUNT_OF(value_columns); i++)
        fprintf(out, ",%s", value_columns[i].name);
    fputc('\n', out);
}

static void add_number_cell(struct line *line, int64_t number) {
    LINE_ADD(line, ",");
    if (number >= 0)
        line_add_whole(line, number);
}

static void add_text_cell(struct line *line, struct gcs_text text) {
    LINE_ADD(line, ",");
    line_add_csv_text(line, text);
}

static void write_row(struct output *output, const struct run_process *process,
                      const struct gcs_event *event) {
    // Collections that were not seen one by one share a row, so that the counts still add up.
    int64_t count = gcs_event_collections(event);
    if (count <= 0)
        return;
    const struct gcs_process *live = process->live;
    int64_t time = gcs_event_get(event, GCS_TIME);
    int64_t unix_time = gcs_process_unix_time(live, time);
    struct line line;
    line_start(&line);
    line_add_whole(&line, (int64_t)process->number);
    add_number_cell(&line, live->pid);
    add_text_cell(&line, gcs_text_of(live->details[GCS_DETAIL_RUNTIME]));
    add_number_cell(&line, gcs_event_get(event, GCS_THREAD));
    add_number_cell(&line, time < 0 ? time : gcs_excess(time, gcs_process_origin(live)));
    add_number_cell(&line, unix_time < 0 ? unix_time : unix_time / 1000000);
    add_text_cell(&line, event->name);
    add_text_cell(&line, event->cause);
    add_number_cell(&line, count);
    add_number_cell(&line, (event->flags & GCS_MAJOR) != 0);
    add_number_cell(&line, gcs_summary_get(&live->total, GCS_COLLECTIONS_FORCED) < 0
                               ? GCS_UNKNOWN
                               : (event->flags & GCS_FORCED) != 0);
    for (size_t i = 0; i < GCS_COUNT_OF(value_columns); i++)
        add_number_cell(&line, gcs_event_get(event, value_columns[i].value));
    LINE_ADD(&line, "\n");
    line_write(&line, output->destination.file);
}

const struct output_format csv_format = {
    .option = "csv",
    .help = "write a row for each collection",
    .begin = write_heading,
    .event = write_row,
};
