#!/usr/bin/env bats
load support/common

LOG=$FIXTURES/go/go1.26.log

read_log() {
    "$GCSTATS" read -o report.txt --json report.json "$@"
}

# The fixture's figures, by another route.
write_truth() {
    awk '{ split($5, clock, "+"); split($8, cpu, "[+/]"); paused += clock[1] + clock[3]
           marking += cpu[2] + cpu[3] + cpu[4]; forced += /forced/ }
         END { printf "{\"count\": %d, \"forced\": %d, \"paused\": %.0f, \"marking\": %.0f}",
                      NR, forced, paused * 1e6, marking * 1e6 }' "$1" >truth.json
}

@test "go log: cycles, forced cycles, pauses and concurrent CPU time" {
    local log
    for log in "$LOG" "$FIXTURES/go/go1.16.log"; do
        write_truth "$log"
        read_log "$log"
        check 'p.runtime == "go" and p.collections.count == truth.count and p.notes == []'
        check 'p.collections.forced == truth.forced and p.pauses.count == 2 * truth.count'
        check 'p.pauses.total_ns == truth.paused and p.concurrent.cpu_ns == truth.marking'
        check 'near(p.bytes.allocated; 30e6; 0.2) and p.accuracy["bytes.allocated"] == "estimate"'
    done
}

@test "go log: a forced cycle of Go 1.8 has no concurrent CPU time, whatever it repeats" {
    grep -v forced "$FIXTURES/go/go1.8.log" >unforced.log
    write_truth unforced.log
    read_log "$FIXTURES/go/go1.8.log"
    check 'p.concurrent.cpu_ns == truth.marking and p.collections.forced == 3'
}

@test "go log: the five phases of Go 1.5, and the remark of a search for leaks" {
    cat >gc.log <<'END'
gc 1 @0.100s 3%: 0.5+1+2+30+4 ms clock, 1+1+0+5/6/7+8 ms cpu, 4->6->2 MB, 4 MB goal, 2 P
gc 2 @0.200s 3% (checking for goroutine leaks): 0.25+10+1 ms clock, 0.5+1/2/3+2 ms cpu, 7->9->3 MB, 8 MB goal, 0 MB stacks, 0 MB globals, 2 P (forced)
END
    read_log gc.log
    check 'p.pauses | .count == 4 and .total_ns == 5.75e6 and .max_ns == 4e6'
    check 'p.concurrent == {cpu_ns: 25e6, elapsed_ns: 43e6} and p.collections.forced == 1'
    check 'p.bytes | map_values(. / 1048576) == {allocated: 13, collected: 10, max_heap: 9, max_live: 3}'
}

@test "go log: restarts and interleaved processes are runs of their own" {
    cat "$LOG" "$FIXTURES/go/go1.16.log" "$LOG" >restarts.log
    read_log restarts.log
    check '[.processes[].collections.count] == [13, 11, 13]'
    (head -5 "$LOG" && paste -d '\n' <(tail -n +6 "$LOG") <(head -8 "$FIXTURES/go/go1.16.log")) >mixed.log
    read_log mixed.log
    check '[.processes[].collections.count] == [13, 8]'
}

@test "go log: other output, before a line or inside one, costs no cycle" {
    write_truth "$LOG"
    sed -e '2s/^/going on: /' -e '3s/ms clock, /ms clockhello\n, /' -e '4a scvg0: inuse: 3, idle: 1' \
        "$LOG" >gc.log
    read_log gc.log
    check 'p.collections.count == truth.count and p.pauses.total_ns == truth.paused'
}

@test "go log: a line that cannot be read is owned up to" {
    sed '3s/%: /%: hello/' "$LOG" >gc.log
    read_log gc.log
    check 'p.collections.count == 12 and p.lost_events == 1'
    grep -qi 'line 3' report.txt
}

@test "go log: one that starts late counts no allocation from before it" {
    tail -1 "$LOG" >gc.log
    read_log gc.log
    check 'p.collections.count == 1 and p.lost_events == 0 and p.bytes.allocated == null'
}
