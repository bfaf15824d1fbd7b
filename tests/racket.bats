#!/usr/bin/env bats
load support/common

setup() {
    need racket raco
    cd "$BATS_TEST_TMPDIR" || return
    cp "$PROGRAMS"/racket/*.rkt .
}

check_against_racket() {
    check 'p.runtime == "racket" and p.collections.count == truth.collections'
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
    check 'near(p.time.gc.cpu_ns / 1e6; truth.gc_ms; 0.1; 2)'
    check_consistent
}

@test "racket: the figures are the runtime's own" {
    observe racket churn.rkt >truth.json
    check_against_racket
    check 'p.complete and p.version == truth.version and .exit.code == 0'
    check 'near(p.bytes.collected; truth.freed; 0.0001) and p.bytes.peak_memory == truth.peak'
    check_matches_support_table
}

@test "racket: five major collections count as five, not ten" {
    observe racket -l racket/base -e '(for ([i 5]) (collect-garbage))'
    check 'majors == 5'
}

@test "racket: what survives a minor collection is what the program keeps" {
    observe -v racket churn.rkt >truth.json
    # 1000 vectors of 100 slots.
    (($(grep -cE 'gen 0 .* promoted +(79|80)[0-9] KiB' report.txt) > 20))
    check 'p.bytes.promoted < p.bytes.allocated / 2'
}

@test "racket: the report is whole after exit, an error and each signal that it handles" {
    local ending
    for ending in exit:3 raise:1 hup:1 int:1 term:1; do
        run -"${ending#*:}" --separate-stderr observe racket churn.rkt "${ending%:*}"
        echo "$output" >truth.json
        check 'p.complete and p.collections.count >= truth.collections'
        check 'near(p.bytes.allocated; truth.allocated; 0.01)'
    done
}

@test "racket: after kill -9 every collection is there, and allocation is a lower bound" {
    run -137 --separate-stderr observe racket churn.rkt kill
    echo "$output" >truth.json
    check_against_racket
    check '.exit.signal == 9 and (p.complete | not)'
    check 'p.accuracy["bytes.allocated"] == "lower-bound"'
}

@test "racket: places and futures are counted" {
    raco make parallel.rkt
    observe racket parallel.rkt >truth.json
    check_against_racket
    check 'p.bytes.allocated > 3 * 200000 * 800'
}

@test "racket: one huge object, allocated after the last collection, is counted" {
    PLTDISABLEGC=1 observe racket -l racket/base -e \
        '(define big (make-bytes 200000000)) (display (current-memory-use (quote cumulative)))' \
        >truth.json
    check 'near(p.bytes.allocated; truth; 0.01) and p.bytes.peak_memory > 200e6'
    check 'p.collections.count == kind("boot").count'
}

@test "racket: a huge object that is collected counts in the peak" {
    observe racket -l racket/base -e '(void (make-bytes 200000000)) (collect-garbage)
        (display (current-memory-use (quote cumulative)))' >truth.json
    check 'near(p.bytes.allocated; truth; 0.01) and p.bytes.max_heap > 200e6'
}

@test "racket: the program cannot tell, and its debug logging stays off" {
    check_invisible racket -l racket/base -e '(display (log-level? (current-logger) (quote debug)))
        (log-error "shown") (collect-garbage) (exit 4)'
    [[ $(<observed.out) == "#f" ]]
}

@test "racket: custodian memory accounting still works" {
    observe racket -l racket/base -e '(define c (make-custodian))
        (parameterize ([current-custodian c])
          (void (thread (lambda () (let ([v (make-vector 1000000)]) (sleep 60) (display v))))))
        (sync (system-idle-evt)) (collect-garbage) (display (current-memory-use c))' >truth.json
    check 'truth > 8e6'
}

@test "racket: raco test gives a result for each process" {
    echo '#lang racket/base' | tee a.rkt >b.rkt
    observe raco test --process a.rkt b.rkt
    check '(.processes | length) == 3 and all(.processes[]; .runtime == "racket" and .complete)'
    [[ $(grep -cE '^ +[0-9]+ +racket ' report.txt) == 3 ]]
}
