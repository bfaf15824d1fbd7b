#!/usr/bin/env bats
load support/common

setup() {
    need cc
    [[ -e /usr/include/gc.h ]] || missing libgc-dev
    cd "$BATS_TEST_TMPDIR" || return
    compile_c churn "$PROGRAMS/boehm/churn.c" -lgc -lpthread -ldl
}

check_against_libgc() {
    check 'p.runtime == "boehm" and p.collections.count == truth.collections'
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
    check_consistent
}

@test "boehm: the figures are the collector's own" {
    observe ./churn
    check_against_libgc
    check 'p.complete and p.version == truth.version and p.collections.forced == 1'
    check 'p.bytes.max_heap >= truth.heap and p.bytes.peak_memory > p.bytes.max_heap'
    check 'near(p.time.gc.elapsed_ns / 1e6; truth.gc_ms; 0.1; 2)'
    check 'near(p.bytes.collected; truth.allocated; 0.1)'
    check_matches_support_table
}

@test "boehm: what is allocated after the last collection is counted, after exit and _exit" {
    local ending
    for ending in fail:3 _exit:4; do
        run -"${ending#*:}" observe ./churn tail "${ending%:*}"
        check_against_libgc
        check 'p.complete and p.bytes.allocated == truth.allocated and p.bytes.max_heap == truth.heap'
    done
}

@test "boehm: after SIGTERM, kill -9 and exec every collection is there" {
    local ending
    for ending in term:143 kill:137 exec:0; do
        run -"${ending#*:}" observe ./churn "${ending%:*}"
        check_against_libgc
        check 'p.accuracy["bytes.allocated"] == "lower-bound"'
    done
}

@test "boehm: a live run and its GC_PRINT_STATS log agree" {
    local mode
    for mode in plain incremental; do
        GC_PRINT_STATS=1 GC_LOG_FILE=$mode.log observe ./churn "$mode"
        jq '.processes[0]' report.json >truth.json
        "$GCSTATS" read -q --json report.json "$mode.log"
        check '[p, truth | .collections.kinds | map({name, count})] | .[0] == .[1]'
        check 'near(p.bytes.allocated; truth.bytes.allocated; 0.01)'
        check 'near(p.bytes.collected; truth.bytes.collected; 0.05)'
        check 'p.bytes.max_heap == truth.bytes.max_heap'
    done
}

@test "boehm: threads, behind sh -c" {
    observe sh -c './churn threads; true'
    check_against_libgc
    check 'p.bytes.allocated > 400e6'
}

@test "boehm: incremental collections are counted, with their abandoned pauses" {
    observe ./churn incremental
    check_against_libgc
    check 'kind("incremental").count > kind("full").count and p.collections.forced == 1'
    GC_PAUSE_TIME_TARGET=5 observe ./churn incremental threads
    check_against_libgc
}

@test "boehm: a collection that is called off is a pause and no more" {
    [[ $(observe ./churn abandon) == "collected: 0" ]]
    check_against_libgc
    check 'p.pauses.count == p.collections.count + 1 and p.collections.forced == 1'
}

@test "boehm: a forked child is reported from the fork on" {
    local collections allocated
    observe ./churn fork >child
    read -r collections allocated <child
    check '.processes[0].collections.count == truth.collections'
    check ".processes[1] | .collections.count == $collections and .bytes.allocated == $allocated"
}

@test "boehm: with no collection at all" {
    GC_DONT_GC=1 observe ./churn
    check_against_libgc
    check 'p.collections.count == 0 and p.complete'
}

@test "boehm: a program that never starts the collector is not listed" {
    observe ./churn unused
    check '.processes == []'
}

@test "boehm: the program's own callback fires, and the getter returns it" {
    check_invisible ./churn callback fail
    [[ $(<observed.out) == $'before: 1\nafter: 1' ]]
    check_against_libgc
    check 'truth.own_count == truth.collections - 1 and p.pauses.count == truth.collections'
}

@test "boehm: if the callback is taken by name, the totals are still right" {
    observe ./churn callback-by-name
    check_against_libgc
    check 'truth.own_count == truth.collections - 1 and p.accuracy["pauses.count"] == "lower-bound"'
}

@test "boehm: a libgc that is linked in is named as not observed" {
    compile_c linked-in "$PROGRAMS/boehm/churn.c" -l:libgc.a -lpthread -ldl -s
    compile_c static "$PROGRAMS/boehm/churn.c" -static -lgc -lpthread -ldl -s 2>/dev/null
    observe ./linked-in
    check 'p.runtime == "boehm" and (p.not_observed_because | test("statically"))'
    observe ./static threads
    check 'p.runtime == "boehm" and (p.not_observed_because | test("statically"))'
}

@test "boehm: each setting that tune tries has an effect" {
    observe ./churn
    local usual
    usual=$(jq .collections truth.json)
    GC_INITIAL_HEAP_SIZE=64M observe ./churn
    check "p.collections.count < $usual / 4"
    GC_FREE_SPACE_DIVISOR=1 observe ./churn
    check "p.collections.count < $usual"
}

@test "boehm: Guile, after a return and after _exit" {
    need guile
    local ending
    for ending in return at-once; do
        observe guile --no-auto-compile "$PROGRAMS/boehm/churn.scm" "$ending" >truth.json
        check_against_libgc
        check 'p.complete and p.collections.forced == 1'
    done
}

@test "boehm: Guile cannot tell, and an uncaught exception ends in a whole report" {
    need guile
    check_invisible guile -c '(gc) (display "out") (exit 3)'
    run -1 observe guile -c '(error "as asked")'
    check 'p.complete and p.collections.count > 0'
}
