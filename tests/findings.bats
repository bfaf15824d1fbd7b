#!/usr/bin/env bats
load support/common
load support/clock

habit() {
    need chezscheme
    by_cpu_clock observe chezscheme --script "$PROGRAMS/chez/habits.ss" "$1"
}

finds() {
    check "any(p.findings[]; .name == \"$1\")"
}

does_not_find() {
    check "all(p.findings[]; .name != \"$1\")"
}

@test "findings: a healthy run has none" {
    habit healthy
    check 'p.findings == [] and p.collections.count > 20'
    run -1 grep '^  ! ' report.txt
}

@test "findings: a live heap that keeps growing, but not one that fills and stays" {
    habit leaks
    finds growing_heap
    grep -qE '^  ! The live heap kept growing, from [0-9.]+ MiB to [0-9.]+ MiB over 9 major' report.txt
    grep -qF -- '-> see what is kept, with (object-counts)' report.txt
    habit fills-then-stays
    does_not_find growing_heap
}

@test "findings: full collections back to back, and a high share of GC" {
    habit thrashes
    finds repeated_full_collections
    finds high_gc_share
    does_not_find high_promotion
}

@test "findings: high promotion" {
    habit hoards
    finds high_promotion
}

@test "findings: a few pauses far above the rest" {
    habit hiccups
    finds long_pauses
}

@test "findings: they are written as the figures around them are" {
    local number
    for ((number = 1; number <= 30; number++)); do
        echo "[$number.000s][info][gc] GC($number) Pause Young 8M->1M(64M) $((number == 30 ? 200 : 0)).050ms"
    done >gc.log
    "$GCSTATS" read --json report.json gc.log | grep 'nine in ten took 50.0 µs or less'
    check 'p.findings[0].text | test("50.0 µs")'
    LC_ALL=C "$GCSTATS" read gc.log >report.txt
    grep 'nine in ten took 50.0 us or less' report.txt
    iconv -f ASCII -t ASCII report.txt
}

@test "findings: explicit collections that cost much, but not a single one" {
    need ruby
    by_cpu_clock observe ruby -e '3.times { GC.start }; GC.start until GC.stat(:time) > 400'
    finds forced_collections
    check 'p.findings[0].advice | test("GC.start")'
    by_cpu_clock observe ruby -e 'GC.start'
    does_not_find forced_collections
}
