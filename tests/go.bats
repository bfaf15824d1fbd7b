#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # the helpers run in the shell of the test that calls them
load support/common
load support/go

setup() {
    use_runtime go-1.26
    go_offline "$BATS_FILE_TMPDIR/settings"
    cd "$BATS_TEST_TMPDIR" || return
    build churn
}

teardown() {
    local pid
    for pid in ${started:-}; do
        kill -KILL "$pid" 2>/dev/null || true
    done
}

# build NAME [FLAG...]: once for this file.
build() {
    local name=$1
    shift
    [[ -e $BATS_FILE_TMPDIR/$name ]] ||
        (cd "$PROGRAMS/go" && go build -buildvcs=false "$@" -o "$BATS_FILE_TMPDIR/$name" .)
    ln -f "$BATS_FILE_TMPDIR/$name" .
}

# build_with RELEASE: ./churn-RELEASE
build_with() {
    use_runtime "go-$1"
    (cd "$PROGRAMS/go" && go build -o "$BATS_TEST_TMPDIR/churn-$1" .)
}

check_cycles() {
    check 'p.runtime == "go" and "go" + p.version == truth.version'
    check 'p.collections.count == truth.collections and p.collections.forced == truth.forced'
    check 'p.pauses.total_ns == truth.paused and p.pauses.count == 2 * truth.collections'
    check_consistent
}

check_against_go() {
    check_cycles
    check 'p.complete and near(p.bytes.allocated; truth.allocated; 0.01)'
    check 'p.accuracy["bytes.allocated"] == null'
    check 'near(p.concurrent.cpu_ns; truth.concurrent; 0.0001)'
}

# start COMMAND...: runs a program with -steps in the background, as $job, until `end_steps`.
start() {
    mkfifo steps
    "$@" <steps >truth.json 2>progress 3>&- &
    job=$!
    started+=" $job"
    exec 4>steps
    wait_until grep -qs ready progress
}

start_observed() {
    start "$GCSTATS" -v -o report.txt --json report.json "$@"
}

step() {
    steps=$((${steps:-0} + 1))
    echo >&4
    wait_until grep -q "step $steps\$" progress
}

end_steps() {
    exec 4>&-
    wait "$job"
}

# descendant PID NAME: prints the pid of a process of that name below PID.
descendant() {
    local child
    for child in $(pgrep -P "$1"); do
        [[ $(<"/proc/$child/comm") == "$2" ]] && echo "$child" && return
        descendant "$child" "$2" && return
    done 2>/dev/null
    return 1
}

# traced_threads PID COUNT
traced_threads() {
    [[ $(cat "/proc/$1"/task/*/status | grep -c '^TracerPid:.[1-9]') == "$2" ]]
}

# await_hold [NAME]: sets $program to the pid of that descendant of $job, once gcstats traces it.
await_hold() {
    program=$(wait_until descendant "$job" "${1:-churn}")
    started+=" $program"
    wait_until traced_threads "$program" 1
}

# is_not_traced_by PID TRACER
is_not_traced_by() {
    ! grep -qx "TracerPid:.$2" "/proc/$1"/task/*/status
}

has_no_early_thread() {
    ! grep -qsx early "/proc/$1"/task/*/comm
}

all_threads_stopped() {
    ! grep -h '^State:' "/proc/$1"/task/*/status | grep -qv stop
}

@test "go: the figures are the runtime's own" {
    observe ./churn -tail 20 >truth.json
    check_against_go
    check 'p.collections.count > 2 and .exit.code == 0 and p.bytes.max_live >= truth.live'
    observe ./churn >truth.json
    check 'near(p.bytes.collected; truth.freed; 0.001)'
}

@test "go: a cycle that is read by itself has exact pauses and sizes, as in gctrace" {
    GOGC=off GODEBUG=gctrace=1 observe ./churn -mb 20 -forced 1 >truth.json 2>trace.log
    check_against_go
    check_matches_support_table
    check 'p.bytes.max_live == truth.live and p.notes == [] and p.accuracy["pauses.min_ns"] == null'
    local first second before
    read -r first second before < <(sed -E 's/.*%: ([0-9.]+)\+.*\+([0-9.]+) ms clock.*->([0-9]+)->.*/\1 \2 \3/' trace.log)
    # The log keeps two digits, and starts its clock a moment sooner.
    check "near(p.pauses.min_ns; ([$first, $second] | min) * 1e6; 0.1; 20000)"
    check "(p.bytes.max_heap / 1048576 | floor) == $before"
}

@test "go: a live run and its gctrace log agree" {
    GODEBUG=gctrace=1 observe ./churn >truth.json 2>trace.log
    jq '.processes[0]' report.json >truth.json
    "$GCSTATS" read -q --json report.json trace.log
    check 'p.collections | .count == truth.collections.count and .forced == truth.collections.forced'
    check 'p.pauses.count == truth.pauses.count'
    check 'near(p.concurrent.cpu_ns; truth.concurrent.cpu_ns; 0.1; 3000 * p.collections.count)'
}

@test "go: the report is whole after exit, a panic, SIGTERM and kill -9" {
    local ending
    for ending in exit:3 panic:2 term:143 kill:137; do
        run -"${ending#*:}" --separate-stderr observe ./churn -tail 5 -end "${ending%:*}"
        echo "$output" >truth.json
        check_against_go
    done
}

@test "go: the shortest run, with no cycle at all, is always seen" {
    for _ in {1..20}; do
        observe ./churn -mb 0 -forced 0 >truth.json
        check 'p.complete and p.collections.count == 0 and near(p.bytes.allocated; truth.allocated; 0.01)'
    done
}

@test "go: any GOGC and GOMEMLIMIT" {
    local settings
    for settings in GOGC={0,7,400,off} 'GOGC=off GOMEMLIMIT=12MiB' GOMEMLIMIT=1GiB GOMAXPROCS=40; do
        # shellcheck disable=SC2086 # it may hold two settings
        env $settings "$GCSTATS" -q --json report.json ./churn -mb 20 >truth.json
        check 'p.complete and p.collections.count == truth.collections'
        check 'p.time.gc.elapsed_ns == truth.paused'
        check 'near(p.bytes.allocated; truth.allocated; 0.01)'
    done
}

@test "go: stripped and position-independent builds" {
    build stripped -ldflags '-s -w'
    build independent -buildmode=pie -ldflags '-s -w'
    local program
    for program in stripped independent; do
        observe "./$program" >truth.json
        check_against_go
    done
}

@test "go: a cgo build, whose first thread is not Go's and ends early" {
    need cc strip
    CGO_ENABLED=1 build with_c -tags with_c
    strip -o stripped with_c
    start_observed ./stripped -steps
    program=$(descendant "$job" stripped)
    wait_until has_no_early_thread "$program"
    step
    wait_until grep -q ' #1 ' report.txt
    wait_until traced_threads "$program" 1
    end_steps
    check_against_go
}

@test "go: more cycles between two readings than the runtime remembers are still counted" {
    start_observed ./churn -steps -mb 0 -forced 0
    kill -STOP "$job"
    yes '' | head -300 >&4
    wait_until grep -q 'step 300$' progress
    kill -CONT "$job"
    end_steps
    check 'p.collections.count == truth.collections and p.collections.forced == truth.forced'
    check 'p.time.gc.elapsed_ns == truth.paused and p.accuracy["pauses.count"] == "lower-bound"'
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
}

@test "go: behind sh -c, with its status passed on" {
    start_observed sh -c './churn -steps -end exit; echo $? >status'
    await_hold
    end_steps
    check_against_go
    [[ $(<status) == 3 ]]
}

@test "go: a descendant is found where the kernel gives no notice of exec, as in a container" {
    unshare --map-root-user --net true || skip "there are no user namespaces"
    start unshare --map-root-user --net "$GCSTATS" -q --json report.json sh -c './churn -steps; true'
    await_hold
    end_steps
    check_against_go
}

@test "go: the time that a shell spends before exec is not the program's" {
    local began=$EPOCHREALTIME
    start_observed sh -c 'sleep 0.9; exec ./churn -steps'
    await_hold
    end_steps
    check_against_go
    check "p.time.total.elapsed_ns < ($EPOCHREALTIME - $began - 0.5) * 1e9"
}

@test "go: under go run" {
    start_observed go -C "$PROGRAMS/go" run -buildvcs=false . -steps
    await_hold
    end_steps
    check '.processes[0].argv[0] == "go" and .processes[0].complete'
    check ".processes[] | select(.pid == $program) | .complete
           and .collections.count == truth.collections"
}

@test "go: under go test, where a child's output stays as it was" {
    mkfifo fifo
    CHURN_FIFO=$PWD/fifo observe go -C "$PROGRAMS/go" test -vet=off -count=1 . >output 3>&- &
    job=$!
    await_hold churn.test
    : >fifo
    wait "$job"
    check ".processes[] | select(.pid == $program) | .complete and .bytes.allocated > 30e6"
}

@test "go: exec of another program ends its report" {
    run -5 --separate-stderr observe ./churn -end exec /bin/sh -c 'exit 5'
    echo "$output" >truth.json
    check_against_go
}

@test "go: a program that runs itself again is counted through both runs" {
    start_observed ./churn -end exec ./churn -steps -mb 10
    await_hold
    end_steps
    jq -s 'map(to_entries[] | select(.key != "version")) | group_by(.key)
           | map({(.[0].key): map(.value) | add}) | add' truth.json >both.json
    mv both.json truth.json
    check 'p.complete and p.collections.count == truth.collections'
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
}

@test "go: the program cannot tell" {
    check_invisible ./churn -h
    check_invisible go env GODEBUG GOFLAGS
}

@test "go: the traced thread stops and goes on with its job, and takes its signals" {
    start_observed ./churn -steps
    await_hold
    for _ in 1 2 3; do
        kill -STOP "$program"
        wait_until all_threads_stopped "$program"
        kill -CONT "$program"
        step
    done
    # A signal that is sent to a thread's id goes to that thread if it can.
    local thread status=0
    thread=$(grep -l '^TracerPid:.[1-9]' "/proc/$program"/task/*/status | cut -d/ -f5)
    kill -TERM "$thread"
    wait "$job" || status=$?
    check "$status == 143 and p.complete and p.collections.forced == 3"
}

@test "go: the program outlives a gcstats that is killed" {
    start_observed ./churn -steps
    await_hold
    kill -KILL "$job"
    wait_until traced_threads "$program" 0
    step
    exec 4>&-
    wait_until grep -q collections truth.json
}

@test "go: under another tracer it is read all the same, and the report says what is missing" {
    need strace
    start_observed strace -f -e none -o /dev/null ./churn -steps -mb 0 -forced 0
    step
    wait_until grep -q ' #1 ' report.txt
    end_steps
    check 'p.collections.count == truth.collections and (p.complete | not)'
    check 'p.accuracy["collections.count"] == "lower-bound" and any(p.notes[]; test("not be traced"))'
}

@test "go: a tracer that comes later is given the thread, which is taken back afterwards" {
    need strace
    start_observed ./churn -steps
    await_hold
    strace -e none -o /dev/null -p "$program" 3>&- 4>&- &
    local tracer=$!
    started+=" $tracer"
    wait_until is_not_traced_by "$program" "$job"
    kill "$tracer"
    wait "$tracer" || true
    wait_until traced_threads "$program" 1
    end_steps
    check_against_go
}

@test "go: 1.19 has all but the concurrent CPU time" {
    build_with 1.19
    observe ./churn-1.19 -tail 5 >truth.json
    check_cycles
    check 'near(p.bytes.allocated; truth.allocated; 0.01) and p.concurrent.cpu_ns == null'
}

@test "go: 1.16 has its cycles, and no count of bytes allocated" {
    build_with 1.16
    observe ./churn-1.16 >truth.json
    check_cycles
    check 'p.bytes.allocated == null and p.bytes.max_live > 1e6'
}

@test "go: a release with an unknown layout runs untraced, and is reported as not observed" {
    build_with 1.16
    LC_ALL=C sed 's/go1\.16\./go1.99./g' churn-1.16 >churn-future
    chmod +x churn-future
    observe ./churn-future >truth.json
    check 'truth.collections > 0 and (p.observed | not) and p.collections.count == null'
    check 'p.not_observed_because | test("laid out")'
}

@test "go: attach counts from then on, until the process ends" {
    GOGC=off start ./churn -steps -mb 10 -forced 0
    step
    "$GCSTATS" attach -o report.txt --json report.json "$job" 3>&- 4>&- &
    local watcher=$!
    wait_until traced_threads "$job" 1
    step
    step
    end_steps
    wait "$watcher"
    check 'p.complete and truth.collections == 3 and p.collections.count == 2'
    # Of 13 megabytes, one came before.
    check 'near(p.bytes.allocated; truth.allocated * 12 / 13; 0.02)'
}

@test "go: detaching leaves the process as it was, running or stopped" {
    start ./churn -steps
    "$GCSTATS" attach --duration 50ms -q --json report.json "$job"
    check 'p.observed and p.collections.count == 0 and p.bytes.allocated < 10000'
    traced_threads "$job" 0
    step
    kill -STOP "$job"
    wait_until all_threads_stopped "$job"
    "$GCSTATS" attach --duration 50ms -q "$job"
    wait_until all_threads_stopped "$job"
    traced_threads "$job" 0
    kill -CONT "$job"
    end_steps
}
