#!/usr/bin/env bats
load support/common

setup() {
    need chezscheme
    cd "$BATS_TEST_TMPDIR" || return
    ALLOCATE=(chezscheme --script "$PROGRAMS/chez/allocate.ss")
}

@test "budget: those that hold are silent, with every relation and unit" {
    run -0 "$GCSTATS" -q --budget 'bytes.allocated<1GB' --budget 'bytes.allocated >= 95 MiB' \
        --budget 'pauses.p99_ns<=100s' --budget 'rates.gc_cpu_share<100%' --budget 'max_rss>1MB' \
        --budget 'collections.kinds.gen 0.count>1' --budget 'collections.kinds.boot.count<=1' \
        --budget 'lost_events<1' "${ALLOCATE[@]}" 100
    [[ -z $output ]]
}

@test "budget: a broken one gives the figure beside the limit, and 123" {
    run -123 observe --budget 'bytes.allocated<50MB' --budget 'collections.kinds.boot.count<1' \
        "${ALLOCATE[@]}" 100
    [[ ${lines[0]} == "gcstats: budget bytes.allocated<50MB is broken: chez (pid "*") has 1"*" MiB ("*" bytes)" ]]
    [[ ${lines[1]} == *"has 1" ]]
    check 'p.complete'
}

@test "budget: each process is held to it, not their sum" {
    local script="${ALLOCATE[*]} 100; ${ALLOCATE[*]} 10"
    "$GCSTATS" -q --budget 'bytes.allocated<130MB' sh -c "$script"
    run -123 "$GCSTATS" -q --budget 'bytes.allocated<50MB' sh -c "$script"
    ((${#lines[@]} == 1))
}

@test "budget: the program's own failure comes first" {
    run -3 "$GCSTATS" -q --budget 'bytes.allocated<1' sh -c "${ALLOCATE[*]} 1; exit 3"
    [[ $output == *"is broken"* ]]
}

@test "budget: a figure that no process measured never passes" {
    run -123 "$GCSTATS" -q --budget 'bytes.max_stack<1GB' "${ALLOCATE[@]}" 1
    [[ $output == *"no process measured that figure" ]]
    run -123 "$GCSTATS" -q --budget 'pauses.max_ns<1s' true
    run -123 "$GCSTATS" -q --budget 'counters.misspelt<5' "${ALLOCATE[@]}" 1
}

@test "budget: a run that lost events never passes" {
    # With gcstats stopped, a small ring overflows.
    echo '(do ([i 0 (+ i 1)]) ((= i 5000)) (collect 0))' >many.ss
    # shellcheck disable=SC2016 # for the inner shell
    run -123 observe --budget 'collections.count<1000000' \
        sh -c 'kill -STOP $PPID; (ulimit -f 100; chezscheme --script many.ss); kill -CONT $PPID'
    [[ $output == *"lost events"* ]]
    check 'p.lost_events > 0 and (p.complete | not) and p.accuracy["collections.count"] == "lower-bound"'
}

@test "budget: one that is met only by a bound says so" {
    run -0 "$GCSTATS" -q --budget 'bytes.copied>0' "${ALLOCATE[@]}" 20
    [[ $output == *"is not certain"*"only a bound" ]]
}

@test "budget: a bad one is refused before the run, with the nearest name" {
    local pair
    for pair in "pauses.p99<1ms='pauses.p99_ns'" "bytes.alocated<1='bytes.allocated'" \
        "allocated<1='bytes.allocated'" "bytes.allocated<10ms=not a size" \
        "bytes.allocated=in quotes" "collections.kinds.major<3=major.count" \
        "rates.gc_cpu_share<5='5%'"; do
        run -125 "$GCSTATS" --budget "${pair%=*}" touch started
        [[ $output == *"${pair#*=}"* && ! -e started ]]
    done
}

@test "budget: it can ask for no major collection" {
    "$GCSTATS" read -q --budget 'collections.major<1' "$FIXTURES/jvm/g1-17.log"
    run -123 "$GCSTATS" read -q --budget 'collections.major<1' "$FIXTURES/jvm/zgc-25.log"
    [[ $output == *"has 2" ]]
}

@test "budget: a kind's figure is no more exact than the total" {
    run -123 "$GCSTATS" read -q --budget 'collections.kinds.young.cpu_ns<1ms' "$FIXTURES/jvm/g1-17.log"
    [[ $output == *"has ~40.0 ms"* ]]
}
