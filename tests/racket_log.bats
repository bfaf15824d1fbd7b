#!/usr/bin/env bats
load support/common
load support/logs

@test "a log agrees with its own summary and with the live run, whichever topics it has" {
    need racket
    local topics program='(for ([i 3]) (for ([j 20000]) (make-vector (+ 99 (random 2)))) (collect-garbage))'
    for topics in debug@GC 'debug@GC debug@GC:major'; do
        PLTSTDERR=$topics observe racket -l racket/base -e "$program" 2>gc.log
        local live major minor
        live=$(jq '.processes[0].collections.count' report.json)
        read -r major minor < <(sed -nE 's/.*major ([0-9]+); minor ([0-9]+).*/\1 \2/p' gc.log)
        read_log gc.log
        # The collection that ends the boot is not logged.
        check "majors == $major and minors == $minor and p.collections.count == $live - 1"
        check 'p | .complete and .collector == "CS" and .pauses.count == null and .time.gc.cpu_ns > 0'
    done
}

@test "Racket BC's lines" {
    cat >bc.log <<'LOG'
GC: 0:min @ 1,216K(+335K)[+128K]; free 912K(-5,008K) 1ms @ 8
GC: 0:MAJ @ 13,977K(+12,134K)[+1,668K]; free 4,371K(-4,371K) 15ms @ 100
GC: 0:atexit peak 14,950K(+11,161K)[+1,668K]; alloc 31,880K; major 1; minor 1; 16ms
LOG
    read_log bc.log
    check 'p.collector == "BC" and majors == 1 and minors == 1 and kind("major").cpu_ns == 15000000'
    check 'p.bytes | .allocated == 31880 * 1024 and .collected == 5283 * 1024
        and .max_heap == 14950 * 1024 and .max_live == 9606 * 1024'
}

@test "a run that was killed ends where the CPU clock starts again" {
    local log=$FIXTURES/racket/two-topics.log
    { head -n 5 "$log" && cat "$log"; } >both.log
    sed -i '1,5s/ms @/ms[1%] @/' both.log
    read_log both.log
    check '[.processes[] | [.collections.count, .complete]] == [[5, false], [29, true]]'
}

@test "a run without collections" {
    need racket
    PLTSTDERR=debug@GC racket -n 2>gc.log
    read_log gc.log
    check 'p.collections.count == 0 and p.complete'
}
