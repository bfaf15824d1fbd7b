#!/usr/bin/env bats
# The program behind the recordings keeps KEEP cells of 32 bytes, and drops 10,000 in each of ROUNDS.
load support/common
load support/logs

LOGS=$FIXTURES/idris

@test "idris log: in every locale, allocation is the program's own" {
    local locale
    for locale in c-locale en_US de_DE fr_FR de_CH en_IN; do
        read_log "$LOGS/$locale.txt"
        check 'p.runtime == "idris" and p.complete and p.bytes.allocated == 32 * (100000 + 10000 * 2000)'
        check 'p.collections.count == 48 and p.bytes.copied == 156670464 and p.bytes.max_heap == 16384000'
        check "p.time.gc.cpu_ns == $(sed -n 's/^GC *time: *\([0-9]*\)[.,]\([0-9]*\)s/\1.\2e9/p' "$LOGS/$locale.txt")"
        check 'p.counters == {chunks_allocated_or_copied: 24995952} and p.pauses.count == null'
        check_consistent
    done
    read_log "$LOGS/growing-heap.txt"
    check 'p.bytes.allocated == 32 * (200000 + 10000 * 500)'
}

@test "idris log: with no collection the chunks are exact and the heap's size is unknown" {
    read_log "$LOGS/no-gc-no-newline.txt"
    check 'p.collections.count == 0 and p.counters.chunks_allocated == 10010 and p.bytes.max_heap == null'
}

@test "idris log: a count of chunks that may have wrapped is left out" {
    read_log "$LOGS/chunk-count-wrapped.txt"
    check 'p.bytes.allocated == 32 * 10000 * 430000 and (p.counters | length) == 0'
}

@test "idris log: a runtime without statistics gives only a count" {
    read_log "$LOGS/stats-disabled.txt"
    check 'p.collections.count == 48 and p.bytes.allocated == null and p.time.gc == null'
}

@test "idris log: a summary cut short gives what is there" {
    { head -n 6 "$LOGS/en_US.txt" && head -n 12 "$LOGS/de_DE.txt"; } >cut.txt
    read_log cut.txt
    check '[.processes[] | [.complete, .bytes.allocated, .collections.count, .time.gc]]
        == [[false, 643200000, null, null], [false, 643200000, 48, null]]'
}

@test "idris log: its summary and GHC's are not taken for each other" {
    read_log "$FIXTURES/ghc/summary.txt"
    check 'p.runtime == "ghc"'
    expand "$LOGS/en_US.txt" | sed 's/^ *//' >pasted.txt
    read_log pasted.txt
    check 'p.runtime == "idris"'
    # The two lines that they share say nothing of which it is.
    head -n 4 "$LOGS/en_US.txt" >either.txt
    run -125 read_log either.txt
}
