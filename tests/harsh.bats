#!/usr/bin/env bats
# gcstats in hard conditions. tests/stress has the long versions.
load support/common
load support/outputs
load support/load

@test "harsh: many short processes under make -j" {
    check_many_processes 300
}

@test "harsh: 200 processes at once" {
    check_at_once 200
}

@test "harsh: more processes at once than gcstats has descriptors for" {
    check_at_once 40 32
}

@test "harsh: 64 threads" {
    observe ./collector 64 1000
    check 'p.complete and p.collections.count == 64000 and (p.threads | length) == 64'
    check 'all(p.threads[]; .collections.count == 1000) and p.time.gc.elapsed_ns <= p.pauses.total_ns'
}

@test "harsh: a stopped gcstats never blocks the program, and exactly what was lost is reported" {
    # shellcheck disable=SC2016 # for the inner shell
    observe sh -c 'kill -STOP $PPID; ./collector 2 400000; kill -CONT $PPID'
    # The program's last three events, which say how it ended, are lost too.
    check 'p.lost_events > 100000 and near(p.collections.count + p.lost_events; 800002; 0; 2)'
    check '(p.complete | not) and p.accuracy["collections.count"] == "lower-bound"'
    grep -q 'events were lost' report.txt
}

@test "harsh: kill -9 of the program or of gcstats, at random moments" {
    python3 "$PROGRAMS/plain/kill_at_random.py" "$GCSTATS" 16
}

@test "harsh: noise in the ring cannot crash gcstats" {
    "$GCSTATS" "${EVERY_OUTPUT[@]}" ./collector 1 100 scribble
    check '(p.complete | not) and p.lost_events > 0'
}

@test "harsh: a process without the secret is turned away" {
    # shellcheck disable=SC2016 # for the inner shell
    observe sh -c 'GCSTATS_CHANNEL=${GCSTATS_CHANNEL%?}x ./collector 1 1'
    check '.processes == [] and .exit.code == 0'
}

@test "harsh: under another gcstats, the inner one reports and the outer one says so" {
    observe "$GCSTATS" -q --json inner.json ./collector 1 7
    check 'p.runtime == "gcstats" and (p.not_observed_because | test("another gcstats"))'
    mv inner.json report.json
    check 'p.collections.count == 7'
}
