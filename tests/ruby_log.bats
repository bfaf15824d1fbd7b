#!/usr/bin/env bats
load support/common

LOG=$FIXTURES/ruby/gc-hook.log

read_log() {
    "$GCSTATS" read -o report.txt --json report.json "$@"
}

@test "ruby log: a live run and its lines agree, the collection cut short by kill -9 included" {
    need ruby
    run -137 observe --layout gc-hook ruby --disable-gems "$PROGRAMS/ruby/killed_midway.rb" sweeping
    mv report.txt lines
    jq .processes[0] report.json >truth.json
    tail -n 1 lines | grep -E 'MAJOR GC \( force,method\) .* live: +[0-9]+ -> +- '
    read_log lines
    check 'def counts: .collections | [.count, .forced, .causes, [.kinds[] | .name, .count]];
        (p | counts) == (truth | counts)'
    check 'near(p.time.gc.cpu_ns; truth.time.gc.cpu_ns; 0; p.collections.count * 0.5e6)'
}

@test "ruby log: the lines have Ruby's numbers, the time of day, the slots and the kind of sweep" {
    need ruby
    local started=$EPOCHSECONDS
    observe --layout gc-hook ruby --disable-gems -e 'GC.start
        before = GC.stat(:heap_live_slots); i = 0; Object.new while (i += 1) <= 500
        GC.start; print GC.count, " ", before, " ", GC.stat(:heap_live_slots)' >own
    local number before after time
    read -r number before after <own || true
    [[ $(tail -n 1 report.txt) =~ ^\[([0-9]+)\.[0-9]{6}:\ +$number\].*live:\ +([0-9]+)\ -\>\ +([0-9]+)\ .*\+immediate_sweep$ ]]
    time=${BASH_REMATCH[1]}
    ((time >= started && time <= EPOCHSECONDS))
    ((BASH_REMATCH[2] >= before + 500 && BASH_REMATCH[2] < before + 520))
    ((BASH_REMATCH[3] <= after && BASH_REMATCH[3] > after - 20))
}

@test "ruby log: printing what was read gives the same lines" {
    read_log --layout gc-hook "$LOG"
    diff "$LOG" report.txt
}

@test "ruby log: a number that falls begins a new run, and slots are not taken for bytes" {
    read_log "$LOG"
    check '[.processes[] | [.runtime, .collections.count, .collections.forced, .lost_events]] | sort
        == [["ruby", 4, 1, 0], ["ruby", 13, 1, 0]]'
    check 'all(.processes[]; .bytes.allocated == null and .accuracy["pauses.count"] == "lower-bound")'
    check_consistent
}

@test "ruby log: missing numbers are lost events" {
    sed '5,7d; 14,$d' "$LOG" >gaps
    read_log gaps
    check 'p.collections.count == 10 and p.lost_events == 3'
    check 'p.accuracy["collections.count"] == "lower-bound"'
}

@test "ruby log: the program's output and decimal commas change nothing" {
    read_log "$LOG"
    jq '[.processes[] | .collections, .pauses]' report.json >truth.json
    sed -E 's/([0-9])\.([0-9])/\1,\2/g; 2~3s/^/[1, 2] working.../; 1~4a [12:30] done' "$LOG" >noisy
    read_log noisy
    check '[.processes[] | .collections, .pauses] == truth'
}

@test "ruby log: a line that is damaged is owned up to" {
    sed '13s/took.*/took a while/; 14,$d' "$LOG" >damaged
    read_log damaged
    check 'p.collections.count == 12'
    grep -F 'Line 13 of damaged looks like a GC event' report.txt
}
