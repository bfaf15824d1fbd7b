#!/usr/bin/env bats
# Every runtime in hard conditions: each must do just what it does there without gcstats.
load ../support/common
load ../support/every_runtime

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    write_polyglot_makefile
}

teardown() {
    [[ -z ${PUBLIC:-} ]] || rm -rf "$PUBLIC"
}

# check_same_output SCRIPT: some runtimes fail in these conditions, with addresses in what they say.
check_same_output() {
    sh -c "$1" 2>&1 | tr -d '0-9a-fx' | sort -u >alone
    observe sh -c "$1" 2>&1 | tr -d '0-9a-fx' | sort -u >observed
    diff alone observed
}

# Other users cannot enter the build folder, or the tests' own.
install_for_all() {
    ((EUID == 0)) || skip "changing user needs root"
    PUBLIC=$(mktemp -d)
    cmake --install "$BUILD" --prefix "$PUBLIC" >/dev/null
    cp -L "$(command -v ocamlc.opt)" "$(command -v gofmt)" "$PUBLIC"
    chmod -R a+rwX "$PUBLIC"
    cd "$PUBLIC" || return
    GCSTATS=$PUBLIC/bin/gcstats
    AS_NOBODY=(setpriv --reuid=65534 --regid=65534 --clear-groups env PATH=/usr/bin:/bin HOME="$PUBLIC")
    SCRIPT='./ocamlc.opt -version; sleep 0.5 | ./gofmt; ruby -e "p 1"; python3 -c "print(2)"; racket -n'
}

@test "stress: ulimit -f" {
    check_same_output 'ulimit -f 0; make'
    check_same_output 'ulimit -f 200; make'
    check '[.processes[] | select(.complete)] | length >= 8'
}

@test "stress: ulimit -v" {
    grep -vE 'dotnet|java|gofmt' Makefile >small.mk
    check_same_output 'ulimit -v 1500000; make -f small.mk'
    check '[.processes[] | select(.complete)] | length >= 7'
}

@test "stress: ulimit -n" {
    grep -v dotnet Makefile >small.mk
    check_same_output 'ulimit -n 24; make -f small.mk'
    check '[.processes[] | select(.complete)] | length >= 10'
}

@test "stress: closed standard streams" {
    # GHC can hang without them, under gcstats or not.
    grep -v ghc Makefile >small.mk
    observe sh -c 'make -f small.mk <&- >&- 2>&-' <&- >&- 2>&- || true
    check '[.processes[] | select(.complete)] | length >= 9'
}

@test "stress: a temporary folder that is missing, read-only or full" {
    TMPDIR=/no/such/folder check_same_output make
    check_every_runtime_is_whole
    unshare -m true || skip "mounting needs root"
    local options
    for options in ro size=4k; do
        mkdir -p temporary
        # shellcheck disable=SC2016 # for the inner shell
        TMPDIR=$PWD/temporary unshare -m sh -c 'for folder in temporary /dev/shm; do
            mount -t tmpfs -o "$0" none $folder; head -c 8192 /dev/zero >$folder/filler; done 2>/dev/null
            make >alone 2>&1; "$1" -q --json report.json make >observed 2>&1' "$options" "$GCSTATS"
        diff alone observed
        check_every_runtime_is_whole
    done
}

@test "stress: a stopped gcstats holds no program up, and reads them all afterwards" {
    # shellcheck disable=SC2016 # for the inner shell
    observe sh -c 'kill -STOP $PPID; make; kill -CONT $PPID' >observed
    diff <(make) observed
    check "([.processes[] | select(.complete) | .runtime] | unique) == $EVERY_RUNTIME - [\"go\"]"
}

@test "stress: every runtime runs on when gcstats has been killed, and leaves no file" {
    mkdir temporary
    # shellcheck disable=SC2016 # for the inner shell
    TMPDIR=$PWD/temporary run -137 "$GCSTATS" sh -c 'kill -KILL $PPID; make'
    [[ $output == "$(make)" && -z $(find temporary /dev/shm -name '*gcstats*') ]]
}

@test "stress: strace and a debugger in the tree" {
    need strace gdb
    check_invisible strace -f -qq -e none -e signal=none make
    check "([.processes[] | select(.complete) | .runtime] | unique) - [\"go\"] == $EVERY_RUNTIME - [\"go\"]"
    observe gdb -q -batch -ex 'set breakpoint pending on' -ex 'break ruby_run_node' -ex run -ex continue \
        --args ruby --disable-gems -e 'GC.start' >log
    grep -q 'exited normally' log
    check 'any(.processes[]; .runtime == "ruby" and .complete and .collections.count == 1)'
}

@test "stress: a child that changes user" {
    install_for_all
    check_invisible "${AS_NOBODY[@]}" sh -c "$SCRIPT"
    check '[.processes[] | select(.complete) | .runtime] == ["ocaml", "go", "ruby", "python", "racket"]'
}

@test "stress: an unprivileged user" {
    install_for_all
    "${AS_NOBODY[@]}" "$GCSTATS" -q --json report.json sh -c "$SCRIPT"
    check '[.processes[] | select(.complete) | .runtime] == ["ocaml", "go", "ruby", "python", "racket"]'
    run -125 "${AS_NOBODY[@]}" "$GCSTATS" attach $$
    [[ $output == *"permission denied"* ]]
}
