#!/usr/bin/env bats
# OCaml 5.
load support/common
load support/ocaml

setup() {
    use_ocaml 5.3
    cd "$BATS_TEST_TMPDIR" || return
    # This compiler's executables export no symbols, unless they are asked to.
    build_ocaml cases ocamlopt cases
}

# Lets go of any program that a failed test has left waiting.
teardown() {
    touch go
}

@test "ocaml: the figures are the runtime's own, behind a shell too" {
    observe_with_truth sh -c './cases churn explicit churn; :'
    check_against_ocaml
    check 'p.collections.compactions == 1 and p.collections.forced == 3'
    check 'p.collections.causes["Gc.compact"] > 3'
    check 'near(p.bytes.max_heap; 8 * truth.top_heap_words; 0.1)'
    check_matches_support_table
}

@test "ocaml: bytecode, and an executable that exports its symbols" {
    build_ocaml bytecode ocamlc cases
    build_ocaml exporting ocamlopt cases -ccopt -Wl,-E
    observe_with_truth ocamlrun bytecode churn compact little
    check_against_ocaml
    [[ -z $(files_of "$(jq '.processes[0].pid' report.json)") ]]
    observe_with_truth ./exporting churn compact little
    check_against_ocaml
}

@test "ocaml: a program too small to collect has its allocation to the byte" {
    observe_with_truth ./cases little
    check_against_ocaml
    check 'p.collections.count == 0 and p.pauses.count == 0 and p.bytes.allocated > 56000'
}

@test "ocaml: large arrays alone, a loop of slices, and a runtime that frees itself at exit" {
    observe_with_truth ./cases arrays
    check_against_ocaml
    observe_with_truth ./cases slices
    check_against_ocaml
    OCAMLRUNPARAM=c observe_with_truth ./cases churn
    check_against_ocaml
}

@test "ocaml: GC time is what the program's own clocks say" {
    check_gc_time ./cases
}

@test "ocaml: time off the CPU in a pause is not GC CPU time" {
    OCAMLRUNPARAM=s=4M,o=1000000 "$GCSTATS" -q --json report.json \
        sh -c 'echo $$ >pid; exec ./cases ready wait timed' >truth.json &
    wait_until test -e ready
    touch go
    local pid
    pid=$(<pid)
    while kill -STOP "$pid" 2>/dev/null; do
        sleep 0.01
        kill -CONT "$pid" 2>/dev/null || break
        sleep 0.002
    done
    wait $!
    check 'near(p.time.gc.cpu_ns; truth.cpu; 0.1) and p.time.gc.elapsed_ns > p.time.gc.cpu_ns'
}

@test "ocaml: the report is there after every way to end" {
    check_endings ./cases
}

@test "ocaml: a tiny minor heap loses no event, and the ring stays out of the resident set" {
    OCAMLRUNPARAM=s=4k observe ./cases little
    local idle
    idle=$(jq '.processes[0].bytes.max_rss' report.json)
    observe_flood ./cases flood
    check_against_ocaml
    check "minors > 40000 and p.bytes.max_rss < $idle + 3e6"
}

@test "ocaml: a flood after a quiet spell loses no event, in a descendant too" {
    # shellcheck disable=SC2016 # for the inner shell
    observe_flood sh -c '(sleep 0.6; : >go) & ./cases wait flood; exit $?'
    check_against_ocaml
}

@test "ocaml: Gc.compact is one pause at most for each cycle, and a finaliser is none" {
    observe ./cases compact
    check 'p.pauses.count <= majors'
    observe ./cases slow-finaliser
    check 'p.time.mut.elapsed_ns >= 0.3e9 and p.collections.forced == 1'
}

@test "ocaml: an exception from a finaliser does not make the rest of the run a pause" {
    observe_with_truth ./cases raising-finaliser churn
    check_against_ocaml
    check 'p.pauses.count > 40 and p.collections.causes["Gc.full_major"] < 15'
}

@test "ocaml: domains side by side are listed, and their pauses overlap" {
    build_ocaml domains ocamlopt domains
    observe_with_truth ./domains parallel
    check_counts_against_ocaml
    check 'near(p.bytes.allocated; 8 * truth.allocated_words; 0.001)'
    check 'p.accuracy["bytes.allocated"] == null and ([p.threads[].bytes.allocated] | add) == p.bytes.allocated'
    check '([p.threads[1:][].bytes.allocated] | add) > 2 * 8000 * 2400'
    check 'p.time.gc.elapsed_ns < p.pauses.total_ns and p.time.gc.cpu_ns <= p.time.total.cpu_ns'
}

@test "ocaml: five domains in succession share a slot" {
    build_ocaml domains ocamlopt domains
    observe_with_truth ./domains succession
    check_counts_against_ocaml
    check 'near(p.bytes.allocated; 8 * truth.allocated_words; 0.001)'
    check 'p.accuracy["bytes.allocated"] == null'
    check '([p.threads[1:][].time.total.elapsed_ns] | add) < p.threads[0].time.total.elapsed_ns'
}

@test "ocaml: explicit collections off the main domain count once" {
    build_ocaml domains ocamlopt domains
    observe_with_truth ./domains explicit
    check_counts_against_ocaml
    check 'p.collections.forced == 2 and p.collections.compactions == 1'
}

@test "ocaml: a domain that is never joined is counted to its last byte" {
    build_ocaml domains ocamlopt domains
    observe_with_truth ./domains unjoined
    check_counts_against_ocaml
    # The runtime's own total has only what that domain allocated until the last collection.
    check 'p.threads[1].bytes.allocated > 3000 * 2400 + 30 * 24000'
    check 'p.bytes.allocated >= 8 * truth.allocated_words and p.accuracy["bytes.allocated"] == null'
}

@test "ocaml: Condition.wait is no pause" {
    build_ocaml domains ocamlopt domains
    observe ./domains condition
    check 'p.time.mut.elapsed_ns > 0.29e9'
}

@test "ocaml: a forked child counts only its own work" {
    check_fork ./cases
}

@test "ocaml: a forked child is listed if it ends or collects, and not if it only goes on to exec" {
    observe ./cases churn fork-exec
    check 'p.complete'
    observe ./cases churn fork-little fork-_exit
    check '(.processes | length) == 3 and all(.processes[]; .complete and .bytes.allocated >= 16000)'
    run -9 observe ./cases fork-kill
    check '[.processes[].collections.kinds[0].count] | sort == [0, 1]'
}

@test "ocaml: the child of a fork in C stays out of its parent's rings" {
    cp "$PROGRAMS/ocaml/fork_stub.c" .
    build_ocaml c-fork ocamlopt c_fork "$PWD/fork_stub.c"
    observe ./c-fork >truth.json
    check 'p.complete and minors == truth.minors and p.bytes.promoted == truth.promoted'
}

@test "ocaml: mlockall brings in all of the program's memory, and not the rings" {
    cp "$PROGRAMS/ocaml/lock_stub.c" .
    build_ocaml locked ocamlopt locked "$PWD/lock_stub.c"
    [[ $(ulimit -l) == unlimited ]] || (ulimit -l 0 && ./locked) || skip "locked memory is limited"
    ./locked >truth.json
    observe ./locked >observed.out
    check "p.complete and ($(<observed.out) | . > 0.95 * truth and . < truth + 32768)"
}

@test "ocaml: threads of one domain share it" {
    build_ocaml threaded ocamlopt threaded -I +threads threads.cmxa
    observe_with_truth ./threaded
    check_against_ocaml
}

@test "ocaml: a trace has the phases of each pause, the first one too" {
    observe --trace trace.json ./cases churn
    check "minors == $(grep -o '"minor_local_roots"' trace.json | wc -l)"
}

@test "ocaml: after exec, both programs are whole" {
    observe ./cases churn counts exec >truth.json
    check '(.processes | length) == 2 and all(.processes[]; .lost_events == 0)'
    check 'any(.processes[]; .collections.kinds[0].count == truth.minors)'
    check 'any(.processes[]; .complete and .collections.compactions == 1)'
}

@test "ocaml: neither the program nor its children see any setting" {
    touch {alone,observed}.{out,err} report.{txt,json}
    check_invisible ./cases environment churn raise
    OCAMLRUNPARAM=s=8k,e=12 check_invisible ./cases environment
    grep -q '^8192 ' observed.out
    CAMLRUNPARAM=s=16k check_invisible ./cases environment
    grep -q '^16384 ' observed.out
}

@test "ocaml: settings that would make the runtime abort with events on do no harm" {
    local parameters
    for parameters in e=22 e=1 d=256 d=0x400 d=4k 'b,' ''; do
        OCAMLRUNPARAM=$parameters observe ./cases churn counts >truth.json
        check 'minors == truth.minors'
    done
    OCAML_RUNTIME_EVENTS_DIR=/nonexistent TMPDIR=/nonexistent observe_with_truth ./cases churn
    check_against_ocaml
}

@test "ocaml: limits on file size and address space shrink the rings, or are given as the reason" {
    observe_with_truth bash -c 'ulimit -f 40000; exec ./cases churn'
    check_against_ocaml
    observe_with_truth bash -c 'ulimit -v 1000000; exec ./cases churn'
    check_against_ocaml
    observe bash -c 'ulimit -f 1000; exec ./cases churn fork'
    check '.processes[0].observed | not'
    grep -q 'ulimit -f' report.txt
}

@test "ocaml: a program that lowers its limits can still fork" {
    need prlimit
    local limit
    for limit in --fsize=1000000 --nofile=3; do
        rm -f ready go
        observe sh -c 'echo $$ >pid; exec ./cases ready wait fork' &
        wait_until test -e ready
        prlimit --pid "$(<pid)" "$limit"
        touch go
        wait $!
    done
}

@test "ocaml: a daemon forks and starts other programs after gcstats has gone" {
    build_ocaml bytecode ocamlc cases
    local program
    for program in cases bytecode; do
        rm -f go 'done'
        observe "./$program" daemon 3>&-
        touch go
        wait_until test -e 'done'
    done
}

@test "ocaml: a program still reads its own events, and no file stays after kill -9" {
    build_ocaml cursor ocamlopt cursor -I +runtime_events runtime_events.cmxa
    build_ocaml bytecode-cursor ocamlc cursor -I +runtime_events runtime_events.cma
    local program
    for program in cursor bytecode-cursor; do
        check_invisible "./$program"
        [[ $(<observed.out) == 7 ]]
        check 'p.complete and p.collections.causes["Gc.minor"] >= 7'
        run -137 observe "./$program" kill
        [[ -z $(files_of "$(jq '.processes[0].pid' report.json)") ]]
    done
}

@test "ocaml: a program that pauses its events is reported as incomplete" {
    build_ocaml cursor ocamlopt cursor -I +runtime_events runtime_events.cmxa
    observe_with_truth ./cursor pause
    check '(p.complete | not) and p.accuracy["collections.count"] == "lower-bound"'
    check 'p.bytes.allocated == 8 * truth.allocated_words'
}

@test "ocaml: a program that starts its own events has them where its user asked" {
    build_ocaml cursor ocamlopt cursor -I +runtime_events runtime_events.cmxa
    mkdir events
    OCAML_RUNTIME_EVENTS_DIR=events OCAML_RUNTIME_EVENTS_PRESERVE=1 observe_with_truth ./cursor
    check_against_ocaml
    [[ -s events/$(jq '.processes[0].pid' report.json).events ]]
}

@test "ocaml: the user's own events file is read, left alone, and agrees when read later" {
    OCAML_RUNTIME_EVENTS_START=1 OCAML_RUNTIME_EVENTS_PRESERVE=1 OCAMLRUNPARAM=e=15 \
        observe_with_truth ./cases churn explicit
    check_against_ocaml
    (($(stat -c %s ./*.events) < 128 * 8 * 2 ** 16))
    jq '.processes[0]' report.json >truth.json
    "$GCSTATS" read -q --json report.json ./*.events
    check 'p.complete and p.pid == truth.pid and p.pauses == truth.pauses'
    check 'p.collections.count == truth.collections.count and p.bytes.promoted == truth.bytes.promoted'
    check 'p.accuracy["bytes.allocated"] == "lower-bound" and p.time.gc.cpu_ns == null'
    check 'near(p.bytes.allocated; truth.bytes.allocated; 0.01)'
}

@test "ocaml: events that the user's small ring has lost are owned up to" {
    export OCAML_RUNTIME_EVENTS_START=1 OCAML_RUNTIME_EVENTS_PRESERVE=1 OCAMLRUNPARAM=e=11
    ./cases churn counts >truth.json
    "$GCSTATS" read -q --json report.json ./*.events
    check 'p.lost_events > 0 and minors > 0 and minors < truth.minors'
    check 'p.bytes.allocated < truth.allocated and p.accuracy["collections.count"] == "lower-bound"'
}

@test "ocaml: an exec that starts the user's file afresh is not counted twice" {
    OCAML_RUNTIME_EVENTS_START=1 observe ./cases little exec
    check '(.processes | length) == 2 and ([.processes[].collections.compactions // 0] | add) == 1'
}

@test "ocaml: a file that is scribbled on or cut short does not harm gcstats" {
    local damage
    for damage in 'truncate -s 0' 'truncate -s 11000' 'shred -n 1 -s 20000'; do
        rm -f ready ./*.events
        OCAML_RUNTIME_EVENTS_START=1 observe ./cases churn ready wait &
        wait_until test -e ready
        local file=(./*.events)
        $damage "${file[0]}"
        kill -KILL "$(basename "${file[0]}" .events)"
        local status=0
        wait $! || status=$?
        ((status == 137))
        check '.exit.signal == 9 and (p.complete | not)'
    done
}

@test "ocaml: a static command is observed, and leaves nothing behind" {
    build_ocaml static ocamlopt cases -ccopt -static 2>/dev/null
    mkdir temporary
    export TMPDIR=$PWD/temporary
    observe_with_truth ./static churn explicit
    check_counts_against_ocaml
    check 'p.accuracy["bytes.allocated"] == "lower-bound"'
    check 'near(p.bytes.allocated; 8 * truth.allocated_words; 0.01)'
    run -137 observe ./static churn fork kill
    check 'minors > 30'
    [[ -z $(ls temporary) ]]
    (ulimit -f 1000 && observe ./static churn)
    grep -q 'ulimit -f' report.txt
}

@test "ocaml: a static command's own events file is read and left alone" {
    build_ocaml static ocamlopt cases -ccopt -static 2>/dev/null
    OCAML_RUNTIME_EVENTS_START=1 OCAML_RUNTIME_EVENTS_PRESERVE=1 observe_with_truth ./static churn
    check_counts_against_ocaml
    [[ -s $(jq '.processes[0].pid' report.json).events ]]
}

@test "ocaml: a static daemon keeps the folder that it needs" {
    build_ocaml static ocamlopt cases -ccopt -static 2>/dev/null
    TMPDIR=$PWD observe ./static daemon 3>&-
    touch go
    wait_until test -e 'done'
}

# has_opened_events PID: gcstats has opened an events file.
has_opened_events() {
    [[ -n $(find "/proc/$1/fd" -lname '*.events') ]]
}

@test "ocaml: a static descendant is followed if its events are on" {
    build_ocaml static ocamlopt cases -ccopt -static 2>/dev/null
    OCAML_RUNTIME_EVENTS_START=1 "$GCSTATS" -q --json report.json \
        sh -c './static churn wait churn counts; :' >truth.json &
    wait_until has_opened_events $!
    touch go
    wait $!
    check 'p.complete and minors == truth.minors and p.bytes.promoted == truth.promoted'
}

has_reported() {
    kill -USR1 "$1" && grep -qs "$2" report.txt
}

@test "ocaml: a static descendant without events is told what to do" {
    build_ocaml static ocamlopt cases -ccopt -static 2>/dev/null
    "$GCSTATS" -o report.txt --json report.json sh -c './static ready wait; :' &
    wait_until test -e ready
    wait_until has_reported $! OCAML_RUNTIME_EVENTS_START
    touch go
    wait $!
    check 'p.runtime == "ocaml" and (p.observed | not)'
}

@test "ocaml: attach counts from that moment" {
    OCAML_RUNTIME_EVENTS_START=1 ./cases churn counts ready wait churn counts >counts.json &
    local program=$!
    wait_until test -e ready
    "$GCSTATS" attach -o report.txt --json report.json "$program" &
    wait_until has_opened_events $!
    wait_until has_reported $! ocaml
    touch go
    wait $! "$program"
    jq -s . counts.json >truth.json
    check 'minors == truth[1].minors - truth[0].minors'
    check 'p.bytes.promoted == truth[1].promoted - truth[0].promoted'
}

@test "ocaml: attach says what to do when events are off" {
    ./cases ready wait &
    wait_until test -e ready
    run -125 "$GCSTATS" attach $!
    touch go
    [[ $output == *OCAML_RUNTIME_EVENTS_START=1* ]]
}

@test "ocaml: saved files of both numberings have the counts that their runtimes printed" {
    "$GCSTATS" read -q --json report.json "$FIXTURES/ocaml/compaction-5.2.events"
    check 'p.version == "5.0-5.2" and minors == 9 and majors == 4 and p.bytes.promoted == 8 * 3806'
    check 'p.collections.forced == 1 and p.collections.compactions == 1'
    check 'p.bytes.max_heap == 8 * 86447 and p.complete'
    "$GCSTATS" read -q --json report.json "$FIXTURES/ocaml/two-domains-5.3.events"
    check 'p.version == "5.3+" and minors == 2 and majors == 0 and p.bytes.promoted == 8 * 215'
    check '(p.threads | length) == 2 and p.complete'
}

@test "ocaml: a saved file that is cut short is incomplete, or refused by name" {
    head -c 600 "$FIXTURES/ocaml/two-domains-5.3.events" >cut.events
    "$GCSTATS" read -q --json report.json cut.events
    check 'p.lost_events > 0 and (p.complete | not)'
    head -c 100 "$FIXTURES/ocaml/two-domains-5.3.events" >cut.events
    run -125 "$GCSTATS" read cut.events
    [[ $output == *cut.events*"ends before"* ]]
}

@test "ocaml: the compiler at work" {
    cp "$OCAMLLIB/list.ml" lists.ml
    observe_with_truth ocamlopt.opt -c lists.ml
    check_against_ocaml
}
