#!/usr/bin/env bats
load support/common
load support/logs
load support/ghc

LOGS=$FIXTURES/ghc

@test "ghc log: -s and -S give the summary's figures" {
    local log
    for log in "$LOGS"/{summary,lines,three-generations,non-moving,pandoc}.txt; do
        read_log "$log"
        truth_from_summary "$log"
        check_against_summary
        check 'p.bytes.allocated == truth.allocated and p.accuracy["time.gc.cpu_ns"] != null'
    done
}

@test "ghc log: the lines alone, as after kill -9, add up to the summary" {
    local log
    for log in "$LOGS"/{lines,three-generations,pandoc}.txt; do
        sed '/bytes allocated/,$d' "$log" >lines.txt
        read_log lines.txt
        truth_from_summary "$log"
        check '(p.complete | not) and majors == truth.majors and p.bytes.max_live == truth.max_live'
        check 'p.bytes.allocated == truth.allocated and p.bytes.copied == truth.copied'
        check 'p.accuracy["pauses.p50_ns"] == "coarse" and p.bytes.max_slop == null'
        check_consistent
    done
}

@test "ghc log: each sync of the non-moving collector is a pause" {
    read_log "$LOGS/non-moving.txt"
    truth_from_summary "$LOGS/non-moving.txt"
    check "p.pauses.count == $(grep -cE 'Gen: |# sync' "$LOGS/non-moving.txt")"
    check 'p.collector == "non-moving" and near(p.concurrent.cpu_ns / 1e9; truth.concurrent_cpu; 1e-9)'
}

@test "ghc log: the program's own text, in between and in front, changes nothing" {
    read_log "$LOGS/lines.txt"
    mv report.json truth.json
    sed '5s/^/step 12 /; 6s/^/working.../; 7i 1 2 3' "$LOGS/lines.txt" >mixed.txt
    read_log mixed.txt
    check '(p | del(.file)) == (truth | p | del(.file))'
}

@test "ghc log: the child of forkProcess is a run of its own" {
    read_log "$LOGS/fork.txt"
    truth_from_summary "$LOGS/fork.txt"
    # shellcheck disable=SC2016
    check '(.processes | sort_by(.collections.count)) as [$child, $parent] | (.processes | length) == 2
        and $parent.pauses.count == truth["gen 0"] + truth["gen 1"] and $parent.complete
        and $child.complete and $child.collections.count == 3 and $child.time.total.elapsed_ns < 1e9
        and $child.accuracy["bytes.allocated"] == "upper-bound"'
}

@test "ghc log: runs one after another stay apart, with or without their ends" {
    { head -n 12 "$LOGS/three-generations.txt" && grep 'Gen:' "$LOGS/non-moving.txt" &&
        cat "$LOGS"/{lines,summary,brief}.txt; } >runs.txt
    read_log runs.txt
    check '[.processes[].complete] == [false, false, true, true, true]'
}

@test "ghc log: collections within one millisecond may have the same line, and all count" {
    sed '/bytes allocated/,$d; 3{p;p;p}' "$LOGS/lines.txt" >repeated.txt
    read_log repeated.txt
    check "p.collections.count == $(grep -c 'Gen:' repeated.txt)"
}

@test "ghc log: a summary cut short gives what is there" {
    truth_from_summary "$LOGS/summary.txt"
    sed '/Tot time/,$d' "$LOGS/summary.txt" >cut.txt
    read_log cut.txt
    check '(p.complete | not) and p.bytes.max_live == truth.max_live'
    check 'p.collections.count == null and p.time.gc == null'
}
