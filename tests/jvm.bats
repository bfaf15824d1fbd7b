#!/usr/bin/env bats
load support/common
load support/jvm

started=
# shellcheck disable=SC2016 # the inner shell expands these
LEAVING_PID=(sh -c 'echo $$ >pid; exec "$@"' sh)
# With these, Churn prints the performance counters' times too. JDK 8 needs only the first.
TIMERS=(-Dtimers=true -XX:+IgnoreUnrecognizedVMOptions
    --add-exports=java.management/sun.management{,.counter}'=ALL-UNNAMED')

setup_file() {
    compile_churn
}

setup() {
    enter_jvm_test
}

teardown() {
    stop_waiting
}

# The young generation is emptied just before the truth is printed, so nothing collects after it.
check_pausing_collectors() {
    use_jdk "$1"
    local collector live logging=('-Xlog:gc*:own.log')
    # JDK 8 can crash if G1's marking thread writes to the log as the VM exits, so it gets no work.
    (($1 > 8)) ||
        logging=(-Xloggc:own.log -XX:+PrintGCDetails -XX:InitiatingHeapOccupancyPercent=100 "${TIMERS[@]}")
    for collector in Serial Parallel G1; do
        observe --csv rows.csv "${JAVA[@]}" "-XX:+Use${collector}GC" "${logging[@]}" \
            Churn churn threads age gc truth >truth.json
        check_against_jvm
        check_agrees_with_log
        check "p.collector == \"$collector\" and p.complete"
        check 'p.version == (truth.version | rtrimstr("-internal"))'
        if (($1 > 8)); then
            check_pauses_against_log
        else
            check 'near(p.pauses.total_ns; truth.timed_ns; 0.001)'
        fi
        check 'p.collections.forced == p.collections.causes["System.gc()"]'
        check 'p.collections.forced >= 1 and (p.collections.causes | add) == p.collections.count'
        # What the last full collection left, to the byte.
        live=$(jq '.beans[] | select(.name | test("MarkSweep|Old")).after' truth.json)
        tail -n 1 rows.csv | grep -w "$live"
        check "p.bytes.promoted > 1e6 and p.bytes.max_live >= $live"
    done
}

@test "jvm 8: Serial, Parallel and G1 agree with their own beans" { check_pausing_collectors 8; }
@test "jvm 17: Serial, Parallel and G1 agree with their own beans" { check_pausing_collectors 17; }
@test "jvm 21: Serial, Parallel and G1 agree with their own beans" { check_pausing_collectors 21; }
@test "jvm 25: Serial, Parallel and G1 agree with their own beans" { check_pausing_collectors 25; }

# check_cycles VERSION OPTION...: a cycle may start at any time, so also after the truth is printed.
check_cycles() {
    use_jdk "$1"
    shift
    observe "${JAVA[@]}" -Xmx64m "$@" '-Xlog:gc*:own.log' Churn churn threads gc truth >truth.json
    local later
    later=$(tac own.log | sed '/System.gc\|[Ee]xplicit/q' | grep -o 'GC([0-9]*)' | sort -u | wc -l)
    check_jvm "p.collections.count - own(.count) | . >= 0 and . <= $later"
    check 'p.pauses.count >= ([truth.beans[] | select(.name | test("Pauses")).count] | add)'
    check_pauses_against_log
    check 'near(p.bytes.allocated; truth.allocated; 0.01) and p.collections.forced == 1'
    check 'p.complete and p.concurrent.elapsed_ns > 0 and p.time.gc.cpu_ns > 0'
    check 'p.bytes.collected > 100e6 and p.bytes.collected < p.bytes.allocated'
    check_consistent
    check_agrees_with_log
}

@test "jvm: ZGC's cycles are collections, and its pauses are pauses" {
    check_cycles 17 -XX:+UseZGC
    check 'kind("cycle").count == p.collections.count'
    check_cycles 21 -XX:+UseZGC
    check_cycles 21 -XX:+UseZGC -XX:+ZGenerational
    check_cycles 25 -XX:+UseZGC
    check 'kind("major").count > 0 and p.collector == "ZGC"'
}

@test "jvm: so are Shenandoah's" {
    local version
    for version in 17 21 25; do
        check_cycles "$version" -XX:+UseShenandoahGC
        check 'kind("cycle").count > 0 and p.collector == "Shenandoah"'
    done
}

@test "jvm: the report has what the support table promises" {
    observe "${JAVA[@]}" -XX:+UseSerialGC Churn churn gc
    check_matches_support_table
}

@test "jvm: G1's mixed collections, remarks and cleanups are those of its own log" {
    observe "${JAVA[@]}" -XX:+UseG1GC -XX:MaxTenuringThreshold=0 -Xlog:gc:own.log \
        -XX:InitiatingHeapOccupancyPercent=10 -XX:-G1UseAdaptiveIHOP \
        -XX:+ExplicitGCInvokesConcurrent Churn age gc age
    check "kind(\"mixed\").count == $(grep -c 'Pause Young (Mixed)' own.log)"
    check "p.pauses.count == $(grep -c ' Pause ' own.log)"
    check "p.collections.count == $(grep -cE 'Pause (Young|Full)' own.log)"
    check 'kind("remark").count == 0 and kind("remark").elapsed_ns > 0'
}

@test "jvm 8: G1's remark is a pause, and its unseen cleanup makes the pauses lower bounds" {
    use_jdk 8
    observe "${JAVA[@]}" -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent Churn gc truth >truth.json
    check_against_jvm
    check 'p.pauses.count == p.collections.count + 1 and kind("remark").elapsed_ns > 0'
    check 'p.accuracy["pauses.count"] == "lower-bound"'
}

@test "jvm: with no collection, the bytes are still counted" {
    local collector
    for collector in G1 Z; do
        observe "${JAVA[@]}" -Xms512m -Xmx512m "-XX:+Use${collector}GC" Churn tail truth >truth.json
        check_against_jvm
        check 'p.collections.count == 0 and p.bytes.max_heap > 3e6 and p.time.init.elapsed_ns > 0'
    done
}

@test "jvm: the report is whole after exit, halt, an exception and running out of memory" {
    local version ending
    for version in 8 25; do
        use_jdk "$version"
        for ending in exit:3 halt:4 throw:1 fill:1; do
            run -"${ending#*:}" --separate-stderr observe "${JAVA[@]}" -XX:+UseParallelGC \
                Churn churn gc truth "${ending%:*}"
            echo "${lines[-1]}" >truth.json
            check_against_jvm
            check 'p.complete and p.time.exit.elapsed_ns > 0'
        done
    done
}

# signal_waiting_jvm SIGNAL OPTION: most of its bytes are allocated after the last collection.
signal_waiting_jvm() {
    start_waiting "$GCSTATS" -o report.txt --json report.json --record live.record \
        "${LEAVING_PID[@]}" "${JAVA[@]}" -Xms512m -Xmx512m "$2" \
        Churn gc tail tail truth wait
    # The recording grows with a heartbeat each second, and the threads are polled more often.
    local size
    for _ in 1 2; do
        size=$(stat -c %s live.record)
        wait_until has_grown live.record "$size"
    done
    kill "-$1" "$(<pid)"
    wait "$started" || true
    cp truths truth.json
    check_against_jvm
}

has_grown() {
    (($(stat -c %s "$1") > $2))
}

@test "jvm: the report is whole after SIGTERM" {
    signal_waiting_jvm TERM -XX:+UseG1GC
    check 'p.complete and .exit.code == 143'
}

@test "jvm: after kill -9 the bytes since the last collection are there, as a lower bound" {
    local collector
    for collector in Serial Shenandoah; do
        signal_waiting_jvm KILL "-XX:+Use${collector}GC"
        check '(p.complete | not) and p.accuracy["bytes.allocated"] == "lower-bound"'
    done
}

@test "jvm: it needs no performance counters" {
    local version
    for version in 8 17; do
        use_jdk "$version"
        observe "${JAVA[@]}" -XX:-UsePerfData -XX:+UseParallelGC Churn churn gc truth >truth.json
        check_against_jvm
        check 'majors == 1'
    done
}

@test "jvm: the program cannot tell" {
    local version
    for version in 8 17 25; do
        use_jdk "$version"
        check_invisible "${JAVA[@]}" -Xcheck:jni Churn arguments gc throw
        check 'p.collections.forced >= 1'
    done
    check_invisible java -XX:+NoSuchOption
    check 'p.observed | not'
}

@test "jvm: collections in the user's own agent are counted" {
    echo 'Premain-Class: Churn' >manifest
    jar -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest
    local version
    for version in 8 21; do
        use_jdk "$version"
        observe "${JAVA[@]}" -javaagent:agent.jar=churn Churn gc truth >truth.json
        check_against_jvm
    done
    check 'p.pauses.count >= p.collections.count and p.accuracy == {}'
}

@test "jvm: the user's own logging options are obeyed, and change no count" {
    observe "${JAVA[@]}" -Xlog:disable -Xlog:async -Xlog:gc:own.log -XX:+UseSerialGC \
        Churn churn gc truth >truth.json
    check_against_jvm
    check "p.collections.count == $(grep -c Pause own.log)"
    check 'p.accuracy["bytes.max_heap"] == "coarse"'
    _JAVA_OPTIONS=-Xlog:disable check_invisible "${JAVA[@]}" Churn gc
    check '(p.observed | not) and p.collections.count == null'
}

@test "jvm: when logging is turned off midway, what came before is kept as a lower bound" {
    start_waiting observe "${LEAVING_PID[@]}" "${JAVA[@]}" Churn gc truth wait churn
    jcmd -J-XX:TieredStopAtLevel=1 "$(<pid)" VM.log disable
    stop_waiting
    check 'p.collections.count == 1 and p.accuracy["collections.count"] == "lower-bound"'
    check 'p.bytes.allocated > 100e6'
}

@test "jvm: another preloaded library's RTLD_NEXT is still right" {
    compile_c interposer.so "$PROGRAMS/jvm/interposer.c" -shared -fPIC
    observe env LD_PRELOAD="$BUILD/lib/gcstats/libgcstats-preload.so:$PWD/interposer.so" \
        "${JAVA[@]}" -Xlog:gc:own.log Churn gc >out
    [[ $(<out) == right ]]
    check 'p.collections.forced >= 1'
}

@test "jvm: a launcher that restarts itself is one process" {
    use_jdk 8
    # It does so when another VM's folder is on the library path.
    mkdir -p other/lib/{amd64,aarch64}/server
    touch other/lib/{amd64,aarch64}/server/libjvm.so
    LD_LIBRARY_PATH=$PWD/other/lib/amd64/server:$PWD/other/lib/aarch64/server \
        _JAVA_LAUNCHER_DEBUG=1 observe "${JAVA[@]}" Churn churn gc truth >out
    grep TRACER_MARKER out
    grep '^{' out >truth.json
    check_against_jvm
}

@test "jvm: a program that is linked to libjvm is observed" {
    local folder
    folder=$(dirname "$(realpath "$(command -v java)")")/../lib/server
    compile_c embed "$PROGRAMS/jvm/embed.c" -I "$ROOT/src" -L "$folder" -ljvm "-Wl,-rpath,$folder"
    observe ./embed churn gc truth >truth.json
    check_against_jvm
    check 'p.complete'
}

@test "jvm: so is one that loads libjvm with dlopen" {
    local version library
    for version in 8 25; do
        use_jdk "$version"
        library=$(find "$RUNTIMES/jdk-$version" -path '*/server/libjvm.so' -type f)
        compile_c "load-$version" "$PROGRAMS/jvm/embed.c" -I "$ROOT/src" -DLIBRARY="\"$library\""
        observe "./load-$version" churn gc truth >truth.json
        check_against_jvm
        check 'p.complete'
    done
}

@test "jvm: a VM that is not HotSpot is run untouched, and the report says why" {
    compile_c libstranger.so "$PROGRAMS/jvm/stranger.c" -DLIBRARY -shared -fPIC
    compile_c stranger "$PROGRAMS/jvm/stranger.c" "$BATS_FILE_TMPDIR/libstranger.so"
    check_invisible ./stranger
    check '(p.observed | not) and p.collections.count == null'
    grep 'not HotSpot' report.txt
}

@test "jvm: javac does the same work" {
    javac -J-XX:TieredStopAtLevel=1 -d alone "$PROGRAMS/jvm/Churn.java" >alone.out 2>&1
    observe javac -J-XX:TieredStopAtLevel=1 -d observed "$PROGRAMS/jvm/Churn.java" >observed.out 2>&1
    diff -r alone observed
    diff alone.out observed.out
    check 'p.complete and p.bytes.allocated > 5e6'
}

is_attached() {
    [[ -n $(find "/proc/$1/fd" \( -lname '*/hsperfdata_*' -o -lname '*/mem' \)) ]] &&
        [[ $(<"/proc/$1/wchan") == *poll* ]]
}

# attach_and_churn VERSION OPTION...: truth.json is left with the figures from before and after.
attach_and_churn() {
    use_jdk "$1"
    shift
    # With an eden of one size, the estimate does not depend on which collections a poll sees.
    start_waiting "${JAVA[@]}" "${TIMERS[@]}" -Xmn8m -XX:-UseAdaptiveSizePolicy "$@" \
        Churn gc truth wait churn churn age gc truth wait exit
    "$GCSTATS" attach -o report.txt --json report.json "$started" 3>&- 4>&- &
    local watcher=$! status=0
    wait_until is_attached "$watcher"
    proceed
    wait_until has_truths 2
    kill -TERM "$watcher"
    wait "$watcher"
    proceed
    wait "$started" || status=$?
    ((status == 3))
    jq -s . truths >truth.json
    check 'p.version == truth[0].version'
}

check_attached_totals() {
    check_jvm 'p.collections.count == own(truth[1]; .count) - own(truth[0]; .count)'
    check '([p.collections.kinds[].elapsed_ns] | add) == truth[1].timed_ns - truth[0].timed_ns'
    check 'p.pauses.count >= p.collections.count or p.accuracy["pauses.count"] == "lower-bound"'
    check 'near(p.bytes.allocated; truth[1].allocated - truth[0].allocated; 0.25)'
    check 'p.accuracy["bytes.allocated"] == "estimate" and p.accuracy["collections.count"] == null'
    check_consistent
}

@test "jvm: attach gives exact totals, and the program goes on after it" {
    attach_and_churn 8 -XX:+UseParallelGC
    check_attached_totals
    attach_and_churn 25 -XX:+UseG1GC
    check_attached_totals
}

@test "jvm: attach finds counters that are in no file" {
    attach_and_churn 17 -XX:+UseSerialGC -XX:+PerfDisableSharedMem
    check_attached_totals
}

@test "jvm: attached to ZGC, it gives pauses and claims no count of cycles" {
    attach_and_churn 25 -XX:+UseZGC -Xmx128m
    check 'p.collections.count == null and p.bytes.allocated == null and p.time.gc.elapsed_ns > 0'
}

@test "jvm: attach says why when there is nothing to read" {
    local refusal
    for refusal in '-XX:-UsePerfData no performance counters' '-XX:+UseShenandoahGC no pauses'; do
        start_waiting "${JAVA[@]}" "${refusal%% *}" Churn truth wait
        run -125 "$GCSTATS" attach "$started"
        [[ $output == *"${refusal#* }"* ]]
        stop_waiting
    done
}
