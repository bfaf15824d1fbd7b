#!/usr/bin/env bats
load support/common
load support/logs
load support/mlton

LOGS=$FIXTURES/mlton

# The rate is left out: MLton works it out in single precision. A live size of 0 means unknown.
figures_in_summary() {
    awk '/^(copying|mark-compact|minor)\t/ { print $1, $2, $3, $4 }
         /^(total|max|num|bytes) / { sub(/live: 0 /, "live: - "); print }'
}

@test "mlton log: each summary comes back from --layout mlton" {
    local log
    for log in "$LOGS"/summary-*.txt; do
        "$GCSTATS" read --all --layout mlton "$log" >printed.txt
        diff <(figures_in_summary <"$log") <(figures_in_summary <printed.txt)
        (($(figures_in_summary <printed.txt | wc -l) >= 13))
    done
}

@test "mlton log: a summary tells nothing of single pauses or of elapsed time" {
    read_log "$LOGS/summary-no-major.txt"
    check 'p.complete and p.collections.count == 0 and p.bytes.max_live == null'
    check 'p.pauses.count == null and p.time.gc.elapsed_ns == null and p.time.total.elapsed_ns == null'
}

@test "mlton log: with both, totals are the summary's and pauses are the messages'" {
    local log
    for log in "$LOGS"/both-{explicit,interleaved,hash-cons,fixed-heap}.txt; do
        read_log "$log"
        truth_from_summary "$log"
        check_counts_against_summary
        check "p.pauses.count == $(grep -c 'Finished gc' "$log")"
        check 'p.time.gc.cpu_ns == truth["total GC time"] * 1e6 and kind("minor").cpu_ns == truth.minor.ms * 1e6'
        check 'p.pauses.max_ns == truth["max pause time"] * 1e6 and p.accuracy["pauses.p50_ns"] == "coarse"'
        check_consistent
    done
}

@test "mlton log: messages alone give the same collections, and bounds for the rest" {
    local log
    for log in "$LOGS"/both-{explicit,interleaved,hash-cons,fixed-heap}.txt; do
        grep -F '[GC:' "$log" >messages.txt
        read_log messages.txt
        truth_from_summary "$log"
        check 'all(p.collections.kinds[]; .count == truth[.name].count and .bytes == truth[.name].bytes)'
        check 'p.bytes.max_heap == truth["max heap size"] and p.bytes.max_live == truth["max bytes live"]'
        check '(p.complete | not) and p.bytes.allocated <= truth["total bytes allocated"]
            and p.bytes.allocated > 0.75 * truth["total bytes allocated"]
            and p.time.gc.cpu_ns <= truth["total GC time"] * 1e6
            and ([p.accuracy["bytes.allocated", "time.gc.cpu_ns"]] | unique) == ["lower-bound"]'
    done
}

@test "mlton log: a paste that is indented, with spaces for tabs and CRLF, reads the same" {
    local log
    for log in summary-mark-compact both-hash-cons mpl-summary; do
        read_log "$LOGS/$log.txt"
        mv report.json truth.json
        expand "$LOGS/$log.txt" | sed 's/ *$//; s/^/    /; s/$/\r/' >pasted.txt
        read_log pasted.txt
        check '(p | del(.file)) == (truth | p | del(.file))'
    done
}

@test "mlton log: the summaries of a child and its parent are not added up" {
    read_log "$LOGS/summary-file-fork.txt"
    check '[.processes[].bytes.allocated] == [286732512, 197913272]'
}

@test "mlton log: runs one after another stay apart, and a program's own timing starts none" {
    { cat "$LOGS/messages-copying.txt" && sed '40i total time: 5 ms' "$LOGS/both-explicit.txt" &&
        cat "$LOGS/summary-copying.txt"; } >runs.txt
    read_log runs.txt
    check '[.processes[].complete] == [false, true, true] and .processes[1].collections.count == 9'
}

@test "mlton log: a summary cut short gives what is there" {
    truth_from_summary "$LOGS/summary-mark-compact.txt"
    head -n 9 "$LOGS/summary-mark-compact.txt" >cut.txt
    read_log cut.txt
    check '(p.complete | not) and kind("minor").count == truth.minor.count and p.bytes.max_heap == null
        and p.bytes.allocated == truth["total bytes allocated"]'
    head -n 3 "$LOGS/summary-mark-compact.txt" >cut.txt
    read_log cut.txt
    check 'p.collections.count == truth.copying.count and p.accuracy["collections.count"] == "lower-bound"'
    tail -n 10 "$LOGS/summary-mark-compact.txt" >cut.txt
    read_log cut.txt
    check 'p.collections.count == null and p.bytes.max_heap == truth["max heap size"]'
}

@test "mlton log: a log that ends within a pause keeps the collection that finished" {
    read_log "$LOGS/both-out-of-memory.txt"
    check "(p.complete | not) and p.pauses.count == 14
        and kind(\"minor\").count == $(grep -c 'Finished minor' "$LOGS/both-out-of-memory.txt")"
}

@test "mlton log: pauses that are missing from the middle are counted as lost" {
    sed '/Starting gc #5;/,/Starting gc #8;/{/Starting gc #8;/!d}' "$LOGS/messages-copying.txt" >gap.txt
    read_log gap.txt
    check 'p.lost_events == 3'
}

@test "mlton log: the labels of releases up to 20070826 are understood" {
    truth_from_summary "$LOGS/summary-mark-compact.txt"
    sed '/^total time/d; /hash consed/d; s/pause time/pause/; s/bytes \(allocated\|live\)/\1/
        s/heap size/semispace/; s/num cards marked/marked cards/; s/^bytes scanned/minor scanned/' \
        "$LOGS/summary-mark-compact.txt" >old.txt
    read_log old.txt
    check 'p.complete and p.bytes.allocated == truth["total bytes allocated"]
        and p.bytes.max_heap == truth["max heap size"] and p.counters.bytes_scanned == truth["bytes scanned"]'
}

@test "mlton log: MPL's processors are threads, and what it never updates is absent" {
    local log
    for log in mpl-summary:54 mpl-summary-json:68; do
        read_log "$LOGS/${log%:*}.txt"
        check "p.collector == \"MPL\" and p.complete and p.time.total.cpu_ns == ${log#*:}e6"
        check '[p.threads[].bytes.allocated] == [57294848, 0] and p.bytes.max_stack == 1312'
        check 'p.bytes.max_heap == null and p.bytes.max_live == null and p.pauses.max_ns == null'
    done
    sed 's/^HHLocal.*/HHLocal\t\t 7\t 3\t 1,000\t 142,857\t/; s/GC time: 0/GC time: 9/' \
        "$LOGS/mpl-summary.txt" >collecting.txt
    read_log collecting.txt
    check 'kind("HHLocal") == (kind("HHLocal") + {count: 6, cpu_ns: 14e6, bytes: 2000}) and p.time.gc.cpu_ns == 18e6'
}
