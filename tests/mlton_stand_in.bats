#!/usr/bin/env bats
# The launch path for MLton's programs, on a stand-in. mlton.bats does the same on real ones.
load support/common
load support/mlton

# build NAME [FLAG...]
build() {
    compile_c "$1" "$PROGRAMS/mlton/stand_in.c" -s "${@:2}"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    build churn
}

@test "mlton stand-in: the figures are the runtime's own, also behind a script" {
    check_own_figures
}

@test "mlton stand-in: the report is whole after exit, an exception, and with no collection" {
    check_orderly_endings
}

@test "mlton stand-in: every pause is there after Posix.Process.exit, SIGTERM, kill -9 and exec" {
    check_sudden_endings
}

@test "mlton stand-in: a forked child has only its own allocation" {
    check_fork
}

@test "mlton stand-in: counts stay right when the program turns the timing off" {
    check_untimed_pauses
}

@test "mlton stand-in: the program cannot tell, and the user's messages and summary still print" {
    check_unseen
}

@test "mlton stand-in: a static program gives its summary, and the user's own still prints" {
    build static -static
    check_static
}

@test "mlton stand-in: a static program that is killed gives lower bounds" {
    build static -static
    check_static_killed
}

@test "mlton stand-in: a static program behind a script gives lower bounds" {
    build static -static
    check_static_behind_script
}

@test "mlton stand-in: a program built with stop runs untouched, and the report says why" {
    build stopped -DBUILT_IN='"stop",'
    build static-stopped -DBUILT_IN='"stop",' -static
    check_stopped ./stopped
    check_stopped ./static-stopped
    build relocated -DBUILT_IN='"stop",' -static-pie
    check_stopped ./relocated
}

@test "mlton stand-in: a runtime of unknown layout runs untouched, and the report says why" {
    build unknown -DUNKNOWN_LAYOUT
    check_invisible ./unknown
    check 'p.runtime == "mlton" and p.observed == false and p.collections.count == null'
    grep -q 'laid out' report.txt
}
