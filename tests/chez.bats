#!/usr/bin/env bats
load support/common

setup() {
    need chezscheme petite
    cd "$BATS_TEST_TMPDIR" || return
}

check_against_chez() {
    check 'p.runtime == "chez" and p.collections.count == truth.collections'
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
    # Chez's own clock also covers the Scheme around each collection, and the probe.
    check 'near(p.time.gc.cpu_ns; truth.gc_ns; 0.1; 30000 * truth.collections)'
    check_consistent
}

@test "chez: the figures are the runtime's own" {
    observe chezscheme --script "$PROGRAMS/chez/churn.ss" >truth.json
    check_against_chez
    check "p.complete and p.version == \"$(chezscheme --version 2>&1)\" and majors == 1"
    check_matches_support_table
}

@test "chez: petite is seen too" {
    observe petite --script "$PROGRAMS/chez/churn.ss" >truth.json
    check_against_chez
}

@test "chez: a collection into the static generation leaves promotion a bound" {
    observe chezscheme --script "$PROGRAMS/chez/churn.ss" static >truth.json
    check_against_chez
    check 'p.accuracy["bytes.promoted"] == "upper-bound"'
}

@test "chez: the report is there however the program ends" {
    local ending
    for ending in exit:3 raise:255 term:143 kill:137; do
        run -"${ending#*:}" --separate-stderr \
            observe chezscheme --script "$PROGRAMS/chez/churn.ss" "${ending%:*}"
        echo "$output" >truth.json
        check_against_chez
        check 'p.complete == (.exit.signal == null)'
    done
}

@test "chez: it is found behind a script that does not exec, as Idris 2 writes" {
    printf '#!/bin/sh\nchezscheme --script "%s"\nexit 0\n' "$PROGRAMS/chez/churn.ss" >program
    chmod +x program
    observe ./program >truth.json
    check_against_chez
    check 'p.complete and p.time.total.elapsed_ns <= .elapsed_ns'
}

@test "chez: a forked child has only its own allocation, whether it collects or not" {
    local vectors
    for vectors in 1000 20000; do
        observe chezscheme --script "$PROGRAMS/chez/fork.ss" "$vectors" >truth.json
        check 'any(.processes[]; .pid == truth.pid and .complete
                   and near(.bytes.allocated; truth.allocated; 0.01; 20000))'
    done
}
