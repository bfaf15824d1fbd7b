// HotSpot's log up to JDK 8: -verbose:gc or -Xloggc, with any of the PrintGC flags.
//
// A record is a nest of brackets that may run over many lines, with tenuring tables, heap summaries
// and the records of concurrent threads written into it. So it is read as tokens, not as lines.
#include <stdlib.h>

#include "runtimes/jvm/log_cycles.h"
#include "runtimes/jvm/log_records.h"
#include "runtimes/scan.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */
/*!include:re2c "runtimes/jvm/log.rules" */
/*!re2c
    seconds = decimal " sec" "s"? "]";
    times = "[Times: user=";
    banner = "VM (" [0-9a-z.-]+ ") for " [a-z0-9_-]+ " JRE (";
*/

static void note_flag(struct legacy_decoder *decoder, enum jvm_collector collector) {
    if (decoder->run.stream)
        log_run_set_collector(&decoder->run, collector);
}

static int64_t sum_of(const char *size, const char *other_size) {
    return scan_multiply(scan_size(size) + scan_size(other_size), 1);
}

// G1 gives its sizes after the record has closed. Returns what follows them.
static const char *read_g1_sizes(struct legacy_decoder *decoder, const char *cursor) {
    const char *marker, *eden_after, *survivors, *survivors_after, *heap, *heap_after, *capacity;
    const char *eden = cursor;
    struct log_pause *held = &decoder->run.held;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        room = "(" bytes ")";
        bytes room "->" @eden_after bytes room
        " Survivors: " @survivors bytes "->" @survivors_after bytes
        " Heap: " @heap bytes room "->" @heap_after bytes "(" @capacity bytes ")]" {
            if (!decoder->run.stream || !decoder->run.holding)
                return cursor;
            held->young = (struct log_change){sum_of(eden, survivors),
                                              sum_of(eden_after, survivors_after)};
            held->heap = (struct log_change){scan_size(heap), scan_size(heap_after)};
            held->capacity = scan_size(capacity);
            return cursor;
        }
        * { return eden; }
    */
}

static const char *read_cause(struct legacy_decoder *decoder, const char *cursor) {
    const char *marker, *start = cursor;
    /*!local:re2c
        " (" ("young" | "mixed" | "partial") ")" { return start; }
        " (" phrase ")" {
            struct gcs_text cause = gcs_text_between(start + 2, cursor - 1);
            if (gcs_text_equal(cause, GCS_TEXT("System")))
                cause = GCS_TEXT("System.gc()");
            gcs_name_set(&decoder->record.cause, cause);
            if (gcs_text_equal(cause, GCS_TEXT("CMS Initial Mark")))
                legacy_set_kind(decoder, JVM_INITIAL_MARK, JVM_CMS);
            else if (gcs_text_equal(cause, GCS_TEXT("CMS Final Remark")))
                legacy_set_kind(decoder, JVM_REMARK, JVM_CMS);
            return cursor;
        }
        * { return start; }
    */
}

static void add_concurrent(struct legacy_decoder *decoder, enum jvm_collector collector,
                           struct gcs_text name, const char *time) {
    struct log_run *run = legacy_enter(decoder);
    log_run_set_collector(run, collector);
    log_run_concurrent(run, name, scan_scaled(time, GCS_SECOND));
}

// Either young collector may go with either old one, which names the pair.
static void open_young(struct legacy_decoder *decoder, enum jvm_collector usual) {
    legacy_open_bracket(decoder, YOUNG_AREA, decoder->run.collector ? JVM_OTHER_COLLECTOR : usual);
}

// Reads the token that begins with the '[' at `cursor`, and returns what follows it.
static const char *read_bracket(struct legacy_decoder *decoder, const char *cursor) {
    const char *marker, *first, *second, *start = cursor;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        "[GCAdaptive" { legacy_open_record(decoder, JVM_YOUNG); return cursor; }
        "[GC" / ([^A-Za-z\n] | "\n") {
            legacy_open_record(decoder, JVM_YOUNG);
            return read_cause(decoder, cursor);
        }
        "[Full GC" { legacy_open_record(decoder, JVM_FULL); return read_cause(decoder, cursor); }
        "[GC pause" {
            legacy_open_record(decoder, JVM_YOUNG);
            legacy_set_kind(decoder, JVM_YOUNG, JVM_G1);
            return read_cause(decoder, cursor);
        }
        "[GC remark" {
            legacy_open_record(decoder, JVM_REMARK);
            legacy_set_kind(decoder, JVM_REMARK, JVM_G1);
            return cursor;
        }
        "[GC cleanup" {
            legacy_open_record(decoder, JVM_CLEANUP);
            legacy_set_kind(decoder, JVM_CLEANUP, JVM_G1);
            return cursor;
        }
        "[Pause Full" {
            legacy_open_record(decoder, JVM_FULL);
            legacy_set_kind(decoder, JVM_FULL, JVM_SHENANDOAH);
            return cursor;
        }
        "[Pause Degenerated GC" {
            legacy_open_record(decoder, JVM_DEGENERATED);
            legacy_set_kind(decoder, JVM_DEGENERATED, JVM_SHENANDOAH);
            return cursor;
        }
        "[" (shenandoah_pause | shenandoah_phase) {
            legacy_open_record(decoder, JVM_CYCLE);
            gcs_name_set(&decoder->step, gcs_text_between(start + 1, cursor));
            return cursor;
        }

        "[GC concurrent-" [a-z-]+ ", " @first seconds {
            const char *name = start + strlen("[GC "), *name_end = first - strlen("-end, ");
            add_concurrent(decoder, JVM_G1, gcs_text_between(name, name_end), first);
            return cursor;
        }
        "[CMS-concurrent-" [a-z-]+ @first ": " decimal "/" @second seconds
        (" " times [^[\]\n]* "]")? {
            const char *name = start + strlen("[CMS-");
            add_concurrent(decoder, JVM_CMS, gcs_text_between(name, first), second);
            return cursor;
        }
        ("[GC " | "[CMS-") "concurrent-" [a-z-]+ "]"? { return cursor; }
        "[GC concurrent-string-deduplication, " [^[\]\n]* "%, " seconds { return cursor; }

        "[PSYoungGen" { legacy_open_bracket(decoder, YOUNG_AREA, JVM_PARALLEL); return cursor; }
        "[ParOldGen" | "[PSOldGen" {
            legacy_open_bracket(decoder, OLD_AREA, JVM_PARALLEL);
            return cursor;
        }
        "[DefNew" { open_young(decoder, JVM_SERIAL); return cursor; }
        "[Tenured" { legacy_open_bracket(decoder, OLD_AREA, JVM_SERIAL); return cursor; }
        "[" "AS"? "ParNew" { open_young(decoder, JVM_CMS); return cursor; }
        "[" "AS"? "CMS" { legacy_open_bracket(decoder, OLD_AREA, JVM_CMS); return cursor; }
        "[1 " "AS"? "CMS-initial-mark" {
            legacy_set_kind(decoder, JVM_INITIAL_MARK, JVM_CMS);
            goto other;
        }
        "[1 " "AS"? "CMS-remark" | "[YG occupancy" {
            legacy_set_kind(decoder, JVM_REMARK, JVM_CMS);
            goto other;
        }
        "[Eden: " { return read_g1_sizes(decoder, cursor); }
        times @first decimal " sys=" @second decimal [^0-9.[\]\n] " " [^[\]\n]* "]" {
            legacy_add_cpu(decoder, scan_scaled(first, GCS_SECOND),
                           scan_scaled(second, GCS_SECOND));
            return cursor;
        }
        // The names of array classes, as in a histogram, open no bracket.
        "[" ([BCDFIJSZ] [@\n] | "L" [^ ;[\]\n]+ ";") { return cursor; }
        "[" [A-Za-z] | "[CMS Perm" | "[GC " [A-Za-z] { goto other; }
        * { return cursor; }
    */
other:
    legacy_open_bracket(decoder, OTHER_AREA, JVM_OTHER_COLLECTOR);
    return cursor;
}

static void read_tokens(struct legacy_decoder *decoder, const char *cursor, const char *end) {
    while (cursor < end) {
        const char *marker, *first, *second, *start = cursor;
        /*!stags:re2c format = "SCAN_TAG(@@);"; */
        /*!local:re2c
            "[" { cursor = read_bracket(decoder, start); continue; }
            "]" { decoder->depth -= decoder->depth > 1; continue; }
            ", " (seconds | decimal " ms]") {
                legacy_close_timed(decoder, start + 2, false);
                continue;
            }
            ", " seconds / " " times { legacy_close_timed(decoder, start + 2, true); continue; }
            ", start]" { decoder->depth = 0; decoder->steps_announced = true; continue; }
            "(" ("mixed" | "partial") ")" { legacy_set_kind(decoder, JVM_MIXED, JVM_G1); continue; }
            bytes "->" @first bytes "(" @second bytes ")" {
                legacy_add_sizes(decoder, start, first, second);
                continue;
            }

            calendar ": " { decoder->calendar = start; continue; }
            whole [.,] digit{3} ": " { decoder->uptime = start; continue; }
            "#" whole ": " { decoder->id = scan_whole(start + 1); continue; }

            stopped @first decimal (" seconds" | stopping @second decimal " seconds") {
                log_run_release(legacy_enter(decoder));
                log_run_safepoint(&decoder->run, scan_scaled(first, GCS_SECOND),
                                  scan_scaled(second, GCS_SECOND));
                continue;
            }
            trigger {
                shenandoah_trigger(legacy_enter(decoder), gcs_text_between(cursor, end));
                continue;
            }
            banner { legacy_banner(decoder, cursor, end); return; }
            "GC log file created" { legacy_enter(decoder); decoder->rotating = true; return; }
            "+UseSerialGC" { note_flag(decoder, JVM_SERIAL); continue; }
            "+UseParallelGC" { note_flag(decoder, JVM_PARALLEL); continue; }
            "+UseConcMarkSweepGC" { note_flag(decoder, JVM_CMS); continue; }
            "+UseG1GC" { note_flag(decoder, JVM_G1); continue; }

            whole | [ :a-z]+ { continue; }
            * { continue; }
        */
    }
}

// Most of a G1 log is indented tables, of which only two rows are used.
static bool is_table_row(const char *line) {
    const char *marker, *cursor = line;
    /*!local:re2c
        spaces "[" ("Eden" | "Times" | "GC" [^A-Za-z\n] [^A-Z\n] | "Full GC") { return false; }
        "   " " "* "[" [A-Z] { return true; }
        * { return false; }
    */
}

static bool is_heap_summary(const char *cursor) {
    const char *marker;
    /*!local:re2c
        "Heap" " "* "\n" { return true; }
        * { return false; }
    */
}

static void read_line(struct legacy_decoder *decoder, const char *line, const char *end) {
    struct log_run *run = &decoder->run;
    if (decoder->depth == 0 && is_table_row(line))
        return;
    if (run->stream && is_heap_summary(line))
        log_run_begin_exit(run);
    else if (run->stream && run->exiting)
        log_run_exit_line(run, line, end);
    decoder->line = line;
    decoder->calendar = decoder->uptime = NULL;
    decoder->id = GCS_UNKNOWN;
    read_tokens(decoder, line, end);
}

static void feed(void *decoder, const char *line, const char *end) {
    while (line < end) {
        const char *next = scan_next_line(line, end);
        read_line(decoder, line, next);
        line = next;
    }
}

static bool recognise(struct gcs_text sample) {
    const char *end = sample.bytes + sample.length;
    for (const char *at = sample.bytes; at < end; at++) {
        const char *marker, *cursor = at;
        /*!local:re2c
            record = "[" "Full "? "GC" "--"?;
            record " "* (calendar | decimal ": " | "#" digit | "[" [A-Z1] | bytes [-(] | "{Heap") {
                return true;
            }
            record " (" phrase ")" | digit ": " record [ A\n] { return true; }
            "[GC " ("pause (" | "remark" | "cleanup " | "concurrent-") { return true; }
            "[CMS-concurrent-" | "[Pause " ("Init" | "Final" | "Full" | "Degen") { return true; }
            ": [" shenandoah_phase | "[" shenandoah_phase ", " { return true; }
            "CommandLine flags: -XX:" | banner ("1." | "Zulu 8") { return true; }
            "GC log file created " | digit ": " stopped { return true; }
            * { continue; }
        */
    }
    return false;
}

static void *start(struct log_input *input) {
    struct legacy_decoder *decoder = allocate(1, sizeof *decoder);
    decoder->run.input = input;
    return decoder;
}

static void finish(void *state) {
    struct legacy_decoder *decoder = state;
    log_run_close(&decoder->run);
    free(decoder);
}

const struct log_format legacy_log = {
    .title = "HotSpot log of JDK 8 or earlier",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
