// The report of MLton's gc-summary.
#include "core/layouts/familiar.h"
#include "core/path.h"

// A major kind of another name goes by what it did: either it moved survivors or it marked them.
static bool is_copying_row(const struct gcs_kind *kind) {
    if (strcmp(kind->name, "copying") == 0)
        return true;
    return kind->totals.major && kind->totals.bytes >= 0 && !strstr(kind->name, "compact");
}

static bool is_mark_compact_row(const struct gcs_kind *kind) {
    return strcmp(kind->name, "mark-compact") == 0 || (kind->totals.major && !is_copying_row(kind));
}

static bool is_minor_row(const struct gcs_kind *kind) {
    return !is_copying_row(kind) && !is_mark_compact_row(kind);
}

static struct gcs_string mlton_milliseconds(int64_t nanoseconds) {
    return gcs_format_whole(gcs_whole_units(nanoseconds, GCS_MILLISECOND));
}

static void print_mlton_row(FILE *out, const char *label, struct gcs_kind_group group, bool cpu) {
    int64_t milliseconds = gcs_whole_units(cpu ? group.cpu : group.elapsed, GCS_MILLISECOND);
    int64_t rate = milliseconds > 0
                       ? gcs_round_down(1000 * (double)group.bytes / (double)milliseconds)
                       : GCS_UNKNOWN;
    fprintf(out, "%s\t%7s\t%7s\t%15s\t%15s\t\n", label, gcs_format_whole(milliseconds).text,
            gcs_format_whole(group.count).text, gcs_format_whole(group.bytes).text,
            gcs_format_whole(rate).text);
}

static void print_mlton_bytes(FILE *out, const char *label, int64_t bytes) {
    fprintf(out, "%s: %s bytes\n", label, gcs_format_whole(bytes).text);
}

void gcs_print_mlton(FILE *out, const struct gcs_report *report, struct gcs_style style) {
    (void)style;
    const struct gcs_statistics *total = &report->total;
    const struct gcs_figures *figures = &total->figures;
    struct gcs_phase_times times = gcs_phase_times(figures);
    fputs("GC type\t\ttime ms\t number\t\t  bytes\t      bytes/sec\n"
          "-------------\t-------\t-------\t---------------\t---------------\n",
          out);
    print_mlton_row(out, "copying\t", gcs_group_kinds(total, is_copying_row), times.is_cpu);
    print_mlton_row(out, "mark-compact", gcs_group_kinds(total, is_mark_compact_row), times.is_cpu);
    print_mlton_row(out, "minor\t", gcs_group_kinds(total, is_minor_row), times.is_cpu);
    fprintf(out, "total time: %s ms\n", mlton_milliseconds(times.total).text);
    fprintf(out, "total GC time: %s ms (%s%%)\n", mlton_milliseconds(times.gc).text,
            gcs_format_percent(times.gc, times.total, 1).text);
    fprintf(out, "max pause time: %s ms\n",
            mlton_milliseconds(gcs_whole(figures, GCS_PAUSES_MAX)).text);
    print_mlton_bytes(out, "total bytes allocated", gcs_whole(figures, GCS_BYTES_ALLOCATED));
    print_mlton_bytes(out, "max bytes live", gcs_whole(figures, GCS_BYTES_MAX_LIVE));
    print_mlton_bytes(out, "max heap size", gcs_whole(figures, GCS_BYTES_MAX_HEAP));
    print_mlton_bytes(out, "max stack size", gcs_whole(figures, GCS_BYTES_MAX_STACK));
    fprintf(out, "num cards marked: %s\n",
            gcs_format_whole(gcs_counter(total, GCS_COUNTER_CARDS_MARKED)).text);
    print_mlton_bytes(out, "bytes scanned", gcs_counter(total, GCS_COUNTER_BYTES_SCANNED));
    print_mlton_bytes(out, "bytes hash consed", gcs_counter(total, GCS_COUNTER_BYTES_HASH_CONSED));
}
