#!/usr/bin/env bats
# A program under gcstats is started, signalled and ended just as it is alone.
load support/common

introspect() {
    compile_c "$1" "$PROGRAMS/plain/introspect.c" "${@:2}"
}

# check_same_on_terminal SCENARIO COMMAND...
check_same_on_terminal() {
    python3 "$PROGRAMS/plain/terminal.py" "$@" >alone.txt
    python3 "$PROGRAMS/plain/terminal.py" "$1" "$GCSTATS" -q "${@:2}" >observed.txt
    diff alone.txt observed.txt
}

@test "invisible: arguments, variables, descriptors, signals, limits and status" {
    introspect dynamic
    check_invisible ./dynamic 'two words' '' --json -v 7>extra
    grep -q 'descriptor 7' observed.out
    check '.exit.code == 7 and .processes == []'
}

@test "invisible: to a grandchild too" {
    introspect dynamic
    check_invisible sh -c './dynamic; echo $?'
}

@test "invisible: ignored and blocked signals are inherited" {
    introspect dynamic
    local prepare=(env "--ignore-signal=HUP,INT,CHLD,PIPE" "--block-signal=TERM,USR1")
    run -7 "${prepare[@]}" ./dynamic
    local alone=$output
    run -7 "${prepare[@]}" "$GCSTATS" -q ./dynamic
    [[ $output == "$alone" && $output == *"signal 17 blocked 0 pending 0 ignored 1"* ]]
}

@test "invisible: closed standard streams stay closed" {
    introspect dynamic
    ./dynamic >alone.out <&- 2>&- || true
    observe ./dynamic >observed.out <&- 2>&- || true
    diff alone.out observed.out
    check '.exit.code == 7'
}

@test "invisible: standard input reaches the program whole" {
    [[ $(seq 100000 | observe cksum) == "$(seq 100000 | cksum)" ]]
}

@test "invisible: a static binary" {
    introspect static -static
    check_invisible ./static
    grep -q 'no collector found: the program is statically linked' report.txt
}

@test "invisible: an ASan binary, also when a script sets its own ASAN_OPTIONS" {
    introspect asan -fsanitize=address
    check_invisible ./asan
    check_invisible env ASAN_OPTIONS=detect_leaks=1 ./asan
    check '.exit.code == 7'
}

@test "invisible: a musl binary" {
    need musl-gcc
    musl-gcc -D_GNU_SOURCE -o musl "$PROGRAMS/plain/introspect.c"
    check_invisible ./musl
    grep -q 'uses musl' report.txt
    check_invisible env LD_PRELOAD="$BUILD/lib/gcstats/libgcstats-preload.so" ./musl
    check '.exit.code == 7'
}

@test "invisible: a 32-bit child" {
    [[ $(uname -m) == x86_64 ]] || skip "32-bit x86 is not native"
    [[ -e /lib32/libc.so.6 ]] || missing libc6-i386
    /lib32/libc.so.6 >/dev/null || skip "the kernel runs no 32-bit program"
    check_invisible sh -c '/lib32/libc.so.6; true'
    [[ -s observed.out && ! -s observed.err ]]
}

@test "invisible: the user's own LD_PRELOAD still works" {
    echo 'int getuid(void) { return 4242; }' | cc -shared -fPIC -o own.so -x c -
    [[ $(observe env LD_PRELOAD="$PWD/own.so" id -ru) == 4242 ]]
    # ASan is told to put up with it, in case gcstats itself was built with ASan.
    [[ $(ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/own.so observe id -ru) == 4242 ]]
}

@test "invisible: a process with no collector gets no probe and no ring" {
    observe cat /proc/self/maps >maps
    grep -q libgcstats-preload maps
    run -1 grep -E 'probes/|memfd:gcstats' maps
}

@test "invisible: the preloaded library needs no other, and exports two names" {
    local library=$BUILD/lib/gcstats/libgcstats-preload.so
    [[ $(readelf -d "$library") != *NEEDED* ]]
    [[ $(nm -D "$library" | awk '$(NF - 1) != "w" { print $NF }' | xargs) == \
        '__asan_default_options __gmon_start__' ]]
}

@test "invisible: a probed process keeps its descriptors" {
    need chezscheme
    echo '(display (sort string<? (directory-list "/proc/self/fd")))' >list.ss
    check_invisible chezscheme --script list.ss
    check 'p.complete'
}

@test "invisible: the terminal and its foreground are the program's" {
    introspect dynamic
    check_same_on_terminal plain ./dynamic
    grep -q 'descriptor 1 .* terminal 1' observed.txt
    grep -q 'foreground 1' observed.txt
}

@test "signals: Ctrl-C and Ctrl-\\ reach the program once" {
    compile_c signal_log "$PROGRAMS/plain/signal_log.c"
    check_same_on_terminal keys ./signal_log
    [[ $(grep -c '^got 2$' observed.txt) == 1 ]]
}

@test "signals: Ctrl-Z stops the job, and it goes on afterwards" {
    compile_c signal_log "$PROGRAMS/plain/signal_log.c"
    check_same_on_terminal suspend ./signal_log
    grep -q '^stopped by 20$' observed.txt
}

@test "signals: one sent to gcstats, or to its whole group, reaches the program once" {
    compile_c signal_log "$PROGRAMS/plain/signal_log.c"
    check_same_on_terminal kill ./signal_log
    [[ $(grep -c '^got 15$' observed.txt) == 2 ]]
}

@test "signals: a fatal one is raised again after the report" {
    check_same_on_terminal plain sh -c 'kill -TERM $$'
    grep -q 'status -15' observed.txt
    run -137 observe sh -c 'kill -KILL $$'
    check '.exit == {signal: 9}'
    grep -q 'killed by SIGKILL' report.txt
}

@test "signals: stopping the program alone does not stop gcstats" {
    compile_c signal_log "$PROGRAMS/plain/signal_log.c"
    "$GCSTATS" -q ./signal_log >log 3>&- &
    local launcher=$! program
    wait_until grep -q ready log
    program=$(cut -d ' ' -f 2 log)
    kill -STOP "$program"
    wait_until grep -q '^State:.T' "/proc/$program/status"
    kill -CONT "$program"
    kill -USR2 "$launcher"
    wait "$launcher"
}
