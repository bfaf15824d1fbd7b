#!/usr/bin/env bats
# Programs compiled by the real MLton, where there is one. mlton_stand_in.bats runs everywhere.
load support/common
load support/mlton

# build NAME [OPTION...]
build() {
    [[ -e $BATS_FILE_TMPDIR/$1 ]] ||
        mlton -output "$BATS_FILE_TMPDIR/$1" "${@:2}" "$PROGRAMS/mlton/churn.sml"
    strip -o "$1" "$BATS_FILE_TMPDIR/$1"
}

setup() {
    command -v mlton >/dev/null || skip "mlton is not on the PATH"
    cd "$BATS_TEST_TMPDIR" || return
    build churn
}

@test "mlton: the figures are the runtime's own, also behind a script" {
    check_own_figures
}

@test "mlton: the report is whole after exit, an exception, and with no collection" {
    check_orderly_endings
}

@test "mlton: every pause is there after Posix.Process.exit, SIGTERM, kill -9 and exec" {
    check_sudden_endings
}

@test "mlton: a forked child has only its own allocation" {
    check_fork
}

@test "mlton: counts stay right when the program turns the timing off" {
    check_untimed_pauses
}

@test "mlton: the program cannot tell, and the user's messages and summary still print" {
    check_unseen
}

@test "mlton: a static program gives its summary, and the user's own still prints" {
    build static -link-opt -static
    check_static
}

@test "mlton: a static program that is killed gives lower bounds" {
    build static -link-opt -static
    check_static_killed
}

@test "mlton: a program built with stop runs untouched, and the report says why" {
    build stopped -runtime stop
    build static-stopped -runtime stop -link-opt -static
    check_stopped ./stopped
    check_stopped ./static-stopped
}

@test "mlton: a live run and its log agree" {
    observe ./churn @MLton "${EVERY_KIND[@]}" gc-messages -- 2>messages.txt
    "$GCSTATS" read -q --json truth.json messages.txt
    check '[., truth | p | [.collections.count, .pauses.count, .bytes.copied, .bytes.max_heap]]
        | .[0] == .[1]'
    check 'near(truth | p.bytes.allocated; p.bytes.allocated; 0.01)'
    check 'near(truth | p.bytes.collected; p.bytes.collected; 0.0001)'
}
