#!/usr/bin/env bats
load support/common
load support/ocaml

setup() {
    use_ocaml 4.14
    cd "$BATS_TEST_TMPDIR" || return
    build_ocaml cases ocamlopt cases
}

@test "ocaml 4: the figures are the runtime's own, native and in bytecode" {
    build_ocaml bytecode ocamlc cases
    local command
    for command in ./cases 'ocamlrun bytecode'; do
        observe_with_truth sh -c "$command churn arrays slices little; :"
        check_against_ocaml
        check 'p.bytes.max_heap == 8 * truth.top_heap_words and p.accuracy == {}'
        check 'p.collections.compactions == truth.compactions'
    done
}

@test "ocaml 4: explicit collections are counted, and their time is owned up to" {
    observe_with_truth ./cases churn explicit
    check_against_ocaml
    check 'p.collections.compactions == truth.compactions and truth.compactions > 0'
    check 'p.accuracy["time.gc.elapsed_ns"] == "lower-bound"'
}

@test "ocaml 4: no collection at all, and a runtime that frees itself at exit" {
    observe_with_truth ./cases little
    check_against_ocaml
    check 'p.collections.count == 0'
    # It collects once more after it has printed its figures.
    OCAMLRUNPARAM=c observe_with_truth ./cases churn
    check 'p.complete and minors == truth.minor_collections + 1'
    check 'near(p.bytes.allocated; 8 * truth.allocated_words; 0.0001)'
}

@test "ocaml 4: a tiny minor heap loses no event" {
    OCAMLRUNPARAM=s=4k observe_with_truth ./cases flood
    check_against_ocaml
}

@test "ocaml 4: GC time is what the program's own clocks say" {
    check_gc_time ./cases
}

@test "ocaml 4: the report is there after every way to end" {
    check_endings ./cases
}

@test "ocaml 4: a forked child counts only its own work" {
    check_fork ./cases
    observe ./cases fork-exec fork-little fork-_exit
    check '(.processes | length) == 3 and all(.processes[]; .complete)'
}

@test "ocaml 4: the program cannot tell" {
    touch {alone,observed}.{out,err} report.{txt,json}
    check_invisible ./cases environment churn raise
}

@test "ocaml 4: an executable without hooks to set is not observed, with the reason" {
    build_ocaml hidden ocamlopt cases -ccopt -Wl,--no-export-dynamic
    observe ./hidden churn
    check 'p.runtime == "ocaml" and (p.observed | not) and p.collections.count == null'
    grep -q -- -Wl,-E report.txt
}
