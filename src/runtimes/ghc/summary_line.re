#include "runtimes/ghc/summary.h"
#include "runtimes/scan.h"

/*!include:re2c "runtimes/scan.rules" */

static struct ghc_summary_line line_of(enum ghc_entry entry, int64_t amount) {
    return (struct ghc_summary_line){entry, 0, {amount, GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN}};
}

// The runtime finds some times by subtraction, so they can be just below zero.
static int64_t seconds(const char *at) {
    return at && *at == '-' ? 0 : scan_scaled(at, GCS_SECOND);
}

static struct ghc_summary_line timed(enum ghc_entry entry, const char *count, const char *cpu,
                                     const char *elapsed, const char *longest) {
    return (struct ghc_summary_line){
        entry, 0, {scan_whole(count), seconds(cpu), seconds(elapsed), seconds(longest)}};
}

struct ghc_summary_line ghc_read_summary_line(const char *text) {
    const char *cursor = text + strspn(text, " \t"), *marker, *g, *n, *cpu, *elapsed, *longest;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        gap = [ \t]+;
        bytes = @n grouped gap "bytes ";
        s = "-"? decimal "s";
        times = gap "time" gap @cpu s gap "(" gap? @elapsed s gap "elapsed)";
        pauses = gap @elapsed s gap (s | "-"? "nans") gap @longest s;

        bytes "allocated in the heap" { return line_of(GHC_ALLOCATED, scan_grouped(n)); }
        bytes "copied during GC"      { return line_of(GHC_COPIED, scan_grouped(n)); }
        bytes "maximum residency"     { return line_of(GHC_MAX_LIVE, scan_grouped(n)); }
        bytes "maximum slop"          { return line_of(GHC_MAX_SLOP, scan_grouped(n)); }
        @n whole gap "M" "i"? "B total memory in use" {
            return line_of(GHC_PEAK_MEMORY, scan_multiply(scan_whole(n), SCAN_MIB));
        }
        "Gen" gap @g digit{1,3} gap @n whole gap "colls," gap whole gap "par" gap @cpu s pauses {
            struct ghc_summary_line line = timed(GHC_GENERATION, n, cpu, elapsed, longest);
            line.generation = scan_whole(g);
            return line;
        }
        "Gen" gap whole gap @n whole gap "syncs," pauses {
            return timed(GHC_SYNCS, n, NULL, elapsed, longest);
        }
        "INIT" times    { return timed(GHC_INIT_TIME, NULL, cpu, elapsed, NULL); }
        "GC" times      { return timed(GHC_GC_TIME, NULL, cpu, elapsed, NULL); }
        "CONC GC" times { return timed(GHC_CONCURRENT_TIME, NULL, cpu, elapsed, NULL); }
        "EXIT" times    { return timed(GHC_EXIT_TIME, NULL, cpu, elapsed, NULL); }
        "Total" times   { return timed(GHC_TOTAL_TIME, NULL, cpu, elapsed, NULL); }
        "Gen" gap whole gap whole gap "colls" | "Generation " whole ":" gap whole " collections" {
            return line_of(GHC_GARBLED, 0);
        }
        *                             { return line_of(GHC_OTHER_TEXT, 0); }
    */
}

static struct ghc_amounts pair_of_times(const char *at) {
    struct ghc_amounts times = line_of(GHC_OTHER_TEXT, GCS_UNKNOWN).amounts;
    times.cpu = seconds(at);
    times.elapsed = seconds(strchr(at, '(') + 1);
    return times;
}

static int64_t sum_of(int64_t init, int64_t mutator, int64_t collector) {
    return gcs_min(gcs_min(init, mutator), collector) < 0
               ? GCS_UNKNOWN
               : gcs_add(gcs_add(init, mutator), collector);
}

bool ghc_read_brief_summary(struct ghc_summary *summary, const char *text) {
    const char *cursor = text, *marker, *allocated, *count, *live, *memory, *init, *mut, *gc;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        t = "-"? decimal;
        wall = " (" t " elapsed)";

        "<<ghc: " @allocated whole " bytes, " @count whole " GCs, " whole "/" @live whole
        " avg/max bytes residency (" whole " samples), " @memory whole "M in use, "
        @init t " INIT" wall ", " @mut t " MUT" wall ", " @gc t " GC" wall " :ghc>>" {
            struct ghc_amounts *entries = summary->entries, mutator = pair_of_times(mut);
            entries[GHC_ALLOCATED].amount = scan_whole(allocated);
            entries[GHC_GENERATION].amount = scan_whole(count);
            entries[GHC_MAX_LIVE].amount = scan_whole(live);
            entries[GHC_PEAK_MEMORY].amount = scan_multiply(scan_whole(memory), SCAN_MIB);
            entries[GHC_INIT_TIME] = pair_of_times(init);
            entries[GHC_GC_TIME] = pair_of_times(gc);
            entries[GHC_TOTAL_TIME].cpu =
                sum_of(entries[GHC_INIT_TIME].cpu, mutator.cpu, entries[GHC_GC_TIME].cpu);
            entries[GHC_TOTAL_TIME].elapsed = sum_of(entries[GHC_INIT_TIME].elapsed,
                                                     mutator.elapsed, entries[GHC_GC_TIME].elapsed);
            summary->next_entry = GHC_ENTRY_COUNT;
            return true;
        }
        * { return false; }
    */
}
