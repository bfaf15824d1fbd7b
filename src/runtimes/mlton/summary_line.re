#include "runtimes/mlton/summary.h"
#include "runtimes/scan.h"

/*!include:re2c "runtimes/scan.rules" */

static int64_t milliseconds(const char *at) {
    return scan_multiply(scan_grouped(at), GCS_MILLISECOND);
}

static struct mlton_line entry_of(int entry, const char *number) {
    bool is_time = entry >= MLTON_TOTAL_TIME && entry <= MLTON_MAX_PAUSE;
    int64_t amount = !number ? 0 : is_time ? milliseconds(number) : scan_grouped(number);
    return (struct mlton_line){.entry = amount < 0 ? MLTON_GARBLED : entry, .amount = amount};
}

static struct mlton_line row_of(enum mlton_kind kind, const char *time, const char *count,
                                const char *bytes) {
    struct mlton_row row = {scan_grouped(count), milliseconds(time), scan_grouped(bytes)};
    bool is_readable = row.count >= 0 && row.cpu >= 0 && row.bytes >= 0;
    return (struct mlton_line){.entry = is_readable ? (int)kind : MLTON_GARBLED, .row = row};
}

static struct mlton_line last_entry_of(int entry, const char *number) {
    struct mlton_line line = entry_of(entry, number);
    line.is_last = true;
    return line;
}

// The second of two labels is that of the releases up to 20070826.
struct mlton_line mlton_read_summary_line(const char *text) {
    const char *cursor = text + strspn(text, " \t"), *marker, *time, *count, *n;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        gap = [ \t]+;
        row = gap @time grouped gap @count grouped gap @n grouped gap (grouped | "-");
        ms = ":" gap @n grouped gap "ms";
        bytes = ":" gap @n grouped gap "bytes";
        cards = ("num cards marked" | "marked cards") ":" gap @n grouped gap? "\n";
        known = "mark-compact" gap digit | "total GC time:" | "total bytes allocated:";

        "GC type" gap "time ms" gap "number"  { return entry_of(MLTON_HEADING, NULL); }
        "copying" row                         { return row_of(MLTON_COPYING, time, count, n); }
        "mark-compact" row                    { return row_of(MLTON_MARK_COMPACT, time, count, n); }
        "minor" row                           { return row_of(MLTON_MINOR, time, count, n); }
        "HHLocal" row                         { return row_of(MPL_LOCAL, time, count, n); }
        "total time" ms                       { return entry_of(MLTON_TOTAL_TIME, n); }
        "total GC time" ms                    { return entry_of(MLTON_GC_TIME, n); }
        "max pause" " time"? ms               { return entry_of(MLTON_MAX_PAUSE, n); }
        "total " "bytes "? "allocated" bytes  { return entry_of(MLTON_ALLOCATED, n); }
        "max " "bytes "? "live" bytes         { return entry_of(MLTON_MAX_LIVE, n); }
        ("max heap size" | "max semispace") bytes { return entry_of(MLTON_MAX_HEAP, n); }
        "max stack size" bytes                { return entry_of(MLTON_MAX_STACK, n); }
        cards                                 { return entry_of(MLTON_CARDS_MARKED, n); }
        "bytes scanned" bytes                 { return entry_of(MLTON_SCANNED, n); }
        "minor scanned" bytes                 { return last_entry_of(MLTON_SCANNED, n); }
        "bytes hash consed" bytes             { return last_entry_of(MLTON_HASH_CONSED, n); }
        "Thread [" @n whole "]::"             { return entry_of(MPL_THREAD, n); }
        known                                 { return entry_of(MLTON_GARBLED, NULL); }
        *                                     { return entry_of(MLTON_OTHER_TEXT, NULL); }
    */
}

// MPL's JSON has a comma too many for a JSON parser. Each "gcStats" begins the next processor.
struct mlton_line mpl_read_json(const char **text) {
    struct mlton_line line = entry_of(MLTON_OTHER_TEXT, NULL);
    const char *cursor = *text, *marker, *time, *count, *n;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    while (line.entry == MLTON_OTHER_TEXT && *cursor != '\n') {
        /*!local:re2c
            is = "\" : ";
            value = is @n whole [, ];

            "\"gcStats" is           { line = entry_of(MPL_THREAD, NULL); continue; }
            "Heap Local\", \"time" is @time whole ", \"number" is @count whole ", \"bytes" value {
                line = row_of(MPL_LOCAL, time, count, n);
                continue;
            }
            "\"gcTime" value         { line = entry_of(MLTON_GC_TIME, n); continue; }
            "\"bytesAllocated" value { line = entry_of(MLTON_ALLOCATED, n); continue; }
            "\"maxStackSize" value   { line = entry_of(MLTON_MAX_STACK, n); continue; }
            "\"totalTime" value      { line = last_entry_of(MLTON_TOTAL_TIME, n); continue; }
            *                        { continue; }
        */
    }
    *text = cursor;
    return line;
}
