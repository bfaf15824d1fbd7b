#!/usr/bin/env bats
# Finding processes, the report's forms, and what happens when things go wrong.
load support/common

# scheme NAME EXPRESSIONS: writes a Chez Scheme program.
scheme() {
    need chezscheme
    printf '#!%s --script\n%s\n' "$(command -v chezscheme)" "$2" >"$1"
    chmod +x "$1"
}

# collector NAME COUNT: a program that makes so many collections after the one at boot.
collector() {
    scheme "$1" "(do ([i 0 (+ i 1)]) ((= i $2)) (collect 0))"
}

@test "launch: no collector is said in one line, with time and RSS" {
    run -0 --separate-stderr "$GCSTATS" --json report.json true
    # shellcheck disable=SC2154 # run sets it
    [[ -z $output && ${#stderr_lines[@]} == 2 ]]
    [[ ${stderr_lines[0]} == "gcstats: no collector found: "* ]]
    [[ ${stderr_lines[1]} == "true   exit 0 "*elapsed*cpu*"max RSS" ]]
    check '.schema == 1 and .command == ["true"] and .elapsed_ns > 0 and .max_rss > 100000'
}

@test "launch: a missing command is 127, and one that cannot be run is 126" {
    echo kept >report.txt
    run -127 observe no-such-command
    [[ $output == "gcstats: cannot run no-such-command: command not found" ]]
    touch plain
    run -126 observe ./plain
    [[ $output == *"Permission denied" ]]
    # Neither costs an earlier report, or leaves an empty one.
    [[ $(<report.txt) == kept && ! -e report.json ]]
}

@test "launch: a bad output or option fails before the program starts" {
    local options
    for options in '-o no/such/folder' '--json .' '--json same -o same' '--json - -o -' '-a' \
        '--layout plaid' '--color=mauve' '--no-such-option' '-Z'; do
        # shellcheck disable=SC2086 # several words
        run -125 "$GCSTATS" $options touch started
        [[ $output == "gcstats: "* && ${#lines[@]} == 1 && ! -e started && ! -e same ]]
    done
    run -125 "$GCSTATS"
    run -125 "$GCSTATS" --json
}

@test "launch: a full disk or closed pipe is reported, and the program's own failure comes first" {
    run -125 "$GCSTATS" -q --json /dev/full touch finished
    [[ $output == *"No space left on device" && -e finished ]]
    run -3 "$GCSTATS" -q --json /dev/full sh -c 'exit 3'
    collector many 20000
    "$GCSTATS" -v -o - sh -c './many && touch whole' 2>errors | true
    [[ ${PIPESTATUS[0]} == 125 && -e whole && $(<errors) == *"Broken pipe" ]]
}

@test "launch: options stop at the command, and run and -- lift a name that is one of ours" {
    [[ $("$GCSTATS" -q echo -v --json x) == "-v --json x" ]]
    printf '#!/bin/sh\necho mine\n' >runtimes
    chmod +x runtimes
    [[ $(PATH=$PWD:$PATH "$GCSTATS" run -q runtimes) == mine ]]
    [[ $(PATH=$PWD:$PATH "$GCSTATS" -q -- runtimes) == mine ]]
}

@test "launch: --help and --version" {
    [[ $("$GCSTATS" --version) =~ ^gcstats\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    [[ $("$GCSTATS" --help) == "Usage: gcstats "*--json*runtimes* ]]
    [[ $("$GCSTATS" attach --help) == "Usage: gcstats attach "*--duration* ]]
}

@test "launch: -o replaces, -a appends and -q is silent" {
    collector one 1
    seq 10000 >out
    "$GCSTATS" -o out ./one
    "$GCSTATS" -a -o out ./one
    [[ $(grep -c '^chez ' out) == 2 && $(grep -c '^[0-9]' out) == 0 ]]
    run -0 "$GCSTATS" -q ./one
    [[ -z $output ]]
}

@test "launch: an output that is the program's own stdout follows what the program wrote" {
    "$GCSTATS" -o /dev/stdout echo first >out
    [[ $(head -n 1 out) == first && $(<out) == *"no collector found"* ]]
}

@test "launch: -v gives a line for each collection, while the program runs" {
    scheme waiter '(collect 0) (collect 0) (get-line (console-input-port))'
    mkfifo input
    observe -v ./waiter <input 3>&- &
    exec 8>input
    wait_until grep -q '#3 ' report.txt
    exec 8>&-
    wait $!
    [[ $(grep -c '^\[chez ' report.txt) == 3 ]]
}

@test "launch: several processes give a table by GC time, and the first one's report" {
    collector few 1
    collector many 3000
    printf 'all:\n\t@./few\n\t@sh -c "./many; true"\n\t@env ./few\n' >Makefile
    MAKEFLAGS='' observe make -s
    check '[.processes[].collections.count] == [2, 3001, 2] and all(.processes[]; .complete)'
    [[ $(grep -E '^ +[0-9]+ +chez ' report.txt | head -n 1) == *" 3,001 "* ]]
    [[ $(grep -c '^chez ' report.txt) == 1 ]]
    MAKEFLAGS='' observe --all make -s
    [[ $(grep -c '^chez ' report.txt) == 3 ]]
}

@test "launch: time before an exec is not the runtime's" {
    collector one 1
    observe sh -c 'sleep 0.3; exec ./one'
    check 'p.time.total.elapsed_ns < .elapsed_ns - 0.3e9 and p.exit.code == 0'
}

@test "launch: a forked child counts only its own work, and an exec starts a new process" {
    collector two 2
    scheme forker '(load-shared-object "libc.so.6")
        (do ([i 0 (+ i 1)]) ((= i 5)) (make-vector 1000000) (collect 0))
        (if (zero? ((foreign-procedure "fork" () int)))
            (begin (collect 0) (exit))
            ((foreign-procedure "wait" (uptr) int) 0))
        ((foreign-procedure "execl" (string string uptr) int) "./two" "two" 0)'
    observe ./forker
    check '[.processes[] | [.collections.count, .complete]] == [[6, false], [1, true], [3, true]]'
    check '.processes[1] | .bytes.allocated < 1e6 and .time.init == null'
    check '.processes[0].pid == .processes[2].pid and .processes[0].exit == null'
}

@test "launch: a descendant that is killed keeps its collections" {
    scheme victim '(collect 0) (system (format "kill -9 ~a" (get-process-id)))'
    observe sh -c './victim; true' 2>/dev/null
    check 'p.collections.count == 2 and (p.complete | not) and .exit.code == 0'
    grep -q Incomplete report.txt
}

@test "launch: a daemon neither hangs gcstats nor breaks when it has gone" {
    collector later 1
    scheme daemon '(system "touch started") (get-line (console-input-port))
        (do ([i 0 (+ i 1)]) ((= i 100)) (collect 0))
        (system "./later && touch survived")'
    mkfifo input
    exec 8<>input
    observe sh -c './daemon <input >log 2>&1 3>&- 8>&- & until [ -e started ]; do sleep 0.01; done'
    check '(p.complete | not) and (p.notes[0] | test("still running"))'
    echo >&8
    wait_until test -e survived
    [[ ! -s log ]]
}

@test "launch: the program outlives a killed gcstats, and no file is left either way" {
    mkdir temporary
    collector many 1000
    TMPDIR=$PWD/temporary observe ./many
    scheme killer '(system (format "kill -9 ~a" (getenv "LAUNCHER")))
        (do ([i 0 (+ i 1)]) ((= i 1000)) (collect 0)) (system "./many && touch survived")'
    # shellcheck disable=SC2016 # for the inner shell
    TMPDIR=$PWD/temporary run -137 "$GCSTATS" sh -c 'LAUNCHER=$PPID exec ./killer'
    [[ -z $output && -e survived && -z $(ls -A temporary) ]]
}

@test "launch: SIGUSR1 prints the report so far" {
    scheme waiter '(collect 0) (system "touch started") (get-line (console-input-port)) (collect 0)'
    mkfifo input
    "$GCSTATS" -o report.txt ./waiter <input 3>&- &
    exec 8>input
    wait_until test -e started
    kill -USR1 $!
    wait_until grep -qE '^  gen 0 +1 ' report.txt
    exec 8>&-
    wait $!
    grep -qE '^  gen 0 +2 ' report.txt
}

@test "launch: a limit on file size shrinks the ring or is named, and never kills" {
    collector some 50
    observe sh -c 'ulimit -f 100; ./some'
    check 'p.collections.count == 51 and p.complete'
    observe sh -c 'ulimit -f 0; ./some'
    check '(p.observed | not) and p.collections == null and .exit.code == 0'
    grep -q 'ulimit -f' report.txt
}

@test "launch: it works from a folder with a space in its name" {
    collector one 1
    mkdir -p 'a b/bin' cache
    cp "$GCSTATS" 'a b/bin'
    cp -a "$BUILD/lib" 'a b'
    XDG_RUNTIME_DIR='' XDG_CACHE_HOME=$PWD/cache run -0 'a b/bin/gcstats' -q --json report.json ./one
    [[ -z $output ]]
    check 'p.collections.count == 2'
}

@test "launch: arguments stay text, whatever is in them" {
    collector one 1
    observe ./one $'\e[31m\xff\xc2\x9b' '"quoted"'
    check '.command[1:] == ["\u001b[31m\ufffd\u009b", "\"quoted\""] and p.argv[-2:] == .command[1:]'
    observe true $'\e[31m\xff\xc2\x9b'
    grep -qF '\x1b[31m' report.txt
    run -1 grep -P '[\x00-\x1f\x{80}-\x{9f}]' report.txt report.json
}

@test "launch: colour is for terminals, and ASCII for other locales" {
    collector many 20
    LC_ALL=C observe ./many
    run -1 env LC_ALL=C grep -P '[^ -~]' report.txt
    observe --color=always ./many
    grep -q $'\e\\[1m' report.txt
    local on_terminal=(python3 "$PROGRAMS/plain/terminal.py" plain env TERM=xterm)
    [[ $("${on_terminal[@]}" NO_COLOR= "$GCSTATS" ./many) == *$'\e[1m'* ]]
    [[ $("${on_terminal[@]}" NO_COLOR=1 "$GCSTATS" ./many) != *$'\e'* ]]
}

@test "attach: what cannot be attached to gets one line and 125" {
    run -125 "$GCSTATS" attach 2147483647
    [[ $output == "gcstats: cannot attach to 2147483647: no such process" ]]
    run -125 "$GCSTATS" attach $$
    [[ $output == *"none of the runtimes"* ]]
    run -125 "$GCSTATS" attach soon
    run -125 "$GCSTATS" attach --duration never $$
    scheme waiter '(system "touch started") (get-line (console-input-port))'
    mkfifo input
    ./waiter <input 3>&- &
    exec 8>input
    wait_until test -e started
    run -125 "$GCSTATS" attach $!
    exec 8>&-
    [[ $output == *"it is Chez Scheme, and "*"gcstats COMMAND"* && ${#lines[@]} == 1 ]]
}
