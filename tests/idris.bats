#!/usr/bin/env bats
# The launch path for Idris 1's programs: on a stand-in, and last on a real one where Idris is there.
load support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    compile_c stand-in "$PROGRAMS/idris/stand_in.c" -s -pthread
}

check_against_truth() {
    check 'p.runtime == "idris" and p.complete and p.collections.count == truth.collections'
    check 'p.bytes.allocated == truth.allocated and p.bytes.copied == truth.copied'
    check_consistent
}

# has_sampled LAUNCHER: it reads its processes before each report so far.
has_sampled() {
    kill -USR1 "$1" && grep -qs idris report.txt
}

@test "idris stand-in: allocation and chunks leave out what the collector copied" {
    observe sh -c './stand-in; true'
    check_against_truth
    check 'p.counters.chunks_allocated == truth.chunks and p.pauses.count == truth.collections'
    check 'near(p.time.gc.cpu_ns / 1e9; truth.gc_s; 1e-9)'
    check_matches_support_table
}

@test "idris stand-in: the report is whole after exit, and with no collection" {
    run -3 observe ./stand-in exit
    check_against_truth
    observe ./stand-in idle
    check_against_truth
    check 'p.collections.count == 0 and p.bytes.max_live == null'
}

@test "idris stand-in: every collection is there after SIGTERM, kill -9 and exec" {
    local ending
    for ending in term:143 kill:137 exec:0; do
        run -"${ending#*:}" observe ./stand-in "${ending%:*}"
        check '(p.complete | not) and p.collections.count == truth.collections'
        check 'near(p.bytes.allocated; truth.allocated; 0.02) and p.accuracy["bytes.allocated"] == "lower-bound"'
    done
}

@test "idris stand-in: chunks are counted past 32 bits" {
    observe ./stand-in wrap
    check 'p.counters.chunks_allocated == truth.chunks and truth.chunks > 4294967296'
}

@test "idris stand-in: the heaps of other threads count too" {
    observe ./stand-in thread
    check_against_truth
    check '[p.threads[].collections.count] == [50, 5]'
}

@test "idris stand-in: a collection that another thread ran is counted, but not timed" {
    observe ./stand-in message
    check_against_truth
    check 'p.pauses.count == truth.collections - 1 and p.accuracy["time.gc.cpu_ns"] == "lower-bound"'
}

@test "idris stand-in: a forked child has only its own allocation" {
    observe ./stand-in fork
    check '([.processes[].bytes.allocated] | sort) == [64000000, truth.allocated]'
    observe ./stand-in fork briefly
    check 'any(.processes[]; .complete and .collections.count == 0 and .bytes.allocated == 6400000)'
}

@test "idris stand-in: the program cannot tell" {
    check_invisible ./stand-in exit 'two words' +RTS
    check_invisible ./stand-in +RTS
}

@test "idris stand-in: an unknown layout runs untouched, and the report says why" {
    compile_c unknown "$PROGRAMS/idris/stand_in.c" -s -pthread -DUNKNOWN_LAYOUT
    check_invisible ./unknown
    check 'p.runtime == "idris" and p.observed == false and p.collections.count == null'
    grep -q 'Not observed.*laid out' report.txt
}

@test "idris stand-in: a static program's counters are read from outside, behind a script too" {
    compile_c static "$PROGRAMS/idris/stand_in.c" -s -pthread -static
    check_invisible ./static exit
    local command
    for command in 'exec ./static wait' './static wait; :'; do
        rm -f go truth.json report.txt
        "$GCSTATS" -o report.txt --json report.json sh -c "$command" 3>&- &
        wait_until test -s truth.json
        wait_until has_sampled $!
        touch go
        wait $!
        check 'p.collections.count == truth.collections and p.bytes.copied == truth.copied'
        check 'p.bytes.allocated <= truth.allocated and near(p.bytes.allocated; truth.allocated; 0.03)'
        check 'near(p.time.gc.cpu_ns / 1e9; truth.gc_s; 0.01) and p.pauses.count == null'
        check 'p.accuracy["collections.count"] == "lower-bound"'
    done
}

@test "idris: a real program agrees with its own +RTS -s, also after exit" {
    command -v idris >/dev/null || skip "idris is not on the PATH"
    cp "$PROGRAMS/idris/Churn.idr" .
    idris Churn.idr -o churn
    check_invisible ./churn exit
    check 'p.complete and p.collections.count > 0'
    observe ./churn +RTS -s -RTS >summary.txt
    "$GCSTATS" read -q --json truth.json summary.txt
    check '[., truth | p | [.collections.count, .bytes.allocated, .bytes.copied, .bytes.max_heap]]
        | .[0] == .[1]'
    check 'near(p.time.gc.cpu_ns; truth | p.time.gc.cpu_ns; 0.1; 2e6)'
}
