#!/usr/bin/env bats
load support/common

LOG=$FIXTURES/boehm/full.log

read_log() {
    "$GCSTATS" read -o report.txt --json report.json "$@"
}

@test "boehm log: a full collection's pause is its whole time" {
    awk '/^Complete/ { sum += $4 * 1e6 + $6 } END { printf "%.0f", sum }' "$LOG" >truth.json
    read_log "$LOG"
    check 'p.runtime == "boehm" and kind("full").count == 6 and p.pauses.total_ns == truth'
    check 'p.bytes.max_heap == 32 * 1048576 and p.notes == []'
}

@test "boehm log: an incremental collection's pause is its marking and finalising" {
    sed '1,/^Complete/d' "$FIXTURES/boehm/incremental.log" >gc.log
    awk '/^World-stopped/ { sum += $4 * 1e6 + $6 } /^Finalize/ { sum += ($6 + $11) * 1e6 + $8 + $13 }
         END { printf "%.0f", sum }' gc.log >truth.json
    read_log gc.log
    check 'kind("incremental").count == 7 and p.pauses.total_ns == truth'
}

@test "boehm log: each run that is appended is one of its own" {
    cat "$LOG" "$FIXTURES/boehm/incremental.log" "$LOG" >gc.log
    read_log gc.log
    check '[.processes[].collections.count] == [6, 8, 6]'
    check '.processes[0] == .processes[2]'
}

@test "boehm log: older releases give whole milliseconds" {
    cat >gc.log <<'END'
Initiating full world-stop collection!
--> Marking for collection #1 after 1000 allocated bytes
GC #1 freed 0 bytes, heap 256 KiB
World-stopped marking took 2 msecs (2 in average)
In-use heap: 50% (100 KiB pointers + 28 KiB other)
Finalize plus initiate sweep took 0 + 1 msecs
Complete collection took 4 msecs
--> Marking for collection 2 after 500 allocated bytes
Collection 1 reclaimed 300 bytes ---> heapsize = 524288 bytes
World-stopped marking took 5 msecs (3 in average)
Finalize plus initiate sweep took 1 + 2 msecs
END
    read_log gc.log
    check 'p.pauses.total_ns == 12e6 and p.accuracy["pauses.total_ns"] == "coarse"'
    check 'p.bytes | .allocated == 1500 and .collected == 300 and .max_heap == 524288
           and .max_live == 131072'
}

@test "boehm log: with no collection it is a normal report" {
    sed '/^Initiating/,$d' "$LOG" >gc.log
    read_log gc.log
    check 'p.collections.count == 0 and p.bytes.max_heap == 32 * 1048576'
}
