#!/usr/bin/env bats
# HotSpot's logs, from real runs and from tests/fixtures/jvm.

load support/common
load support/jvm
load support/logs

setup_file() {
    export SYSTEM_PATH=$PATH
    command -v javac >/dev/null || return 0
    javac -J-XX:TieredStopAtLevel=1 --release 8 -Xlint:-options -d "$BATS_FILE_TMPDIR" \
        "$PROGRAMS/logs/LogChurn.java"
}

# churn VERSION COLLECTOR OPTION...: leaves the JVM's own figures in truth.json.
churn() {
    use_jdk "$1"
    # JDK 8 frees its log as it exits, and aborts if a concurrent cycle is writing to it just then.
    for _ in 1 2 3; do
        java -XX:TieredStopAtLevel=1 -Xmx24m -Xmn4m "-XX:+Use$2GC" "${@:3}" -cp "$BATS_FILE_TMPDIR" \
            LogChurn 600000 >truth.json && return
        rm -f ./*.log*
    done
    return 1
}

check_understood() {
    check 'p | .runtime == "jvm" and .counters.lines_not_understood == null and .lost_events == 0'
    check_consistent
}

# check_pauses LOG: they are those that the lines of a unified log end in.
check_pauses() {
    local pauses
    pauses=$(sed -nE 's/.*GC\([0-9]+\) ([YyO]: )?Pause .* ([0-9.]+)ms$/\2/p' "$1" | jq -s .)
    # shellcheck disable=SC2016 # these are jq's variables
    check "$pauses"' as $all | p.pauses | .count == ($all | length) and .count > 0
        and near(.total_ns; ($all | add) * 1e6; 0; 1) and near(.max_ns; ($all | max) * 1e6; 0; 1)'
}

# unified VERSION COLLECTOR: one run writes a full log, and others with less or more in them.
unified() {
    rm -f ./*.log*
    churn "$1" "$2" '-Xlog:gc*,safepoint:file=full.log' -Xlog:gc,gc+phases:file=bare.log:none \
        '-Xlog:gc*=debug:file=debug.log:t,utc,u,tm,um,tn,un,hn,p,ti,l,tg' \
        '-Xlog:gc*:file=dates.log:time' '-Xlog:gc*:file=rotated.log:um:filecount=900,filesize=8k'
    read_log full.log
    check_understood
    check_pauses full.log
    check "p | .collector == \"${2/%Z/ZGC}\" and (.version | startswith(\"$1.\")) and .complete
        and .collections.forced > 0 and .safepoints.count > 0"
    local shape='.[] | {collections: (.collections | {count, forced, causes}), pauses}' other
    for other in bare.log debug.log dates.log 'rotated.log*'; do
        # shellcheck disable=SC2086 # it may be a pattern
        diff <(figures full.log | jq "$shape") <(figures $other | jq "$shape")
    done
}

# The JVM may collect once more between counting and ending.
check_counts() {
    check 'p.collections.count - truth.collections | . == 0 or . == 1'
}

check_derived_allocation() {
    check 'near(p.bytes.allocated; truth.allocated; 0.1) and p.bytes.promoted > 0
        and p.accuracy["bytes.allocated"] == "estimate" and p.accuracy["bytes.promoted"] == "estimate"'
}

@test "unified logs of Serial, Parallel and G1" {
    local run
    for run in "17 Serial" "21 Parallel" "17 G1" "25 G1"; do
        # shellcheck disable=SC2086 # two words
        unified $run
        check_counts
        check_derived_allocation
        check 'kind("full").major and p.time.gc.cpu_ns != null and p.bytes.max_live > 0'
    done
}

@test "unified logs of ZGC and Shenandoah" {
    unified 17 Z
    check 'kind("cycle").count == p.collections.count and p.concurrent.elapsed_ns > 0'
    check "p.collections.count == $(grep -c 'Garbage Collection (.*->' full.log)"
    unified 25 Z
    check "kind(\"major\").count == $(grep -c 'Major Collection (.*->' full.log)"
    check "minors // 0 | . == $(grep -c 'Minor Collection (.*->' full.log)"
    # The collector's own workers stall too, under a cycle's number, but that holds up no program.
    check "p.stalls.count // 0 | . == $(grep -cE '] (Allocation|Relocation) Stall \(.*ms$' full.log)"
    unified 21 Shenandoah
    check "p.collections.count == $(grep -oE 'GC\([0-9]+\) (Pause|Concurrent)' full.log |
        cut -d ' ' -f 1 | sort -u | wc -l)"
}

@test "JDK 8 logs of every collector, with every usual flag" {
    local collector
    for collector in Serial Parallel ConcMarkSweep G1; do
        churn 8 "$collector" -Xloggc:gc.log -XX:+PrintGC{Details,DateStamps,ID,ApplicationStoppedTime} \
            -XX:+Print{TenuringDistribution,HeapAtGC,ReferenceGC,AdaptiveSizePolicy}
        read_log gc.log
        check_understood
        check_derived_allocation
        check "p.pauses.count == $(grep -cE '\[(Full )?GC (\(|pause|remark|cleanup)' gc.log)"
        check "p.safepoints.count == $(grep -c 'threads were stopped' gc.log)"
        check "p | .collector == \"${collector/ConcMarkSweep/CMS}\" and (.version | startswith(\"1.8\"))"
        [[ $collector == ConcMarkSweep ]] || check_counts
    done
}

@test "JDK 8's rotated files, and its log without details" {
    churn 8 G1 -Xloggc:gc.log -XX:+PrintGCDetails -XX:+UseGCLogFileRotation \
        -XX:NumberOfGCLogFiles=99 -XX:GCLogFileSize=8K
    # shellcheck disable=SC2046 # the names are plain
    read_log $(printf '%s\n' gc.log.* | sort -r)
    check_understood
    check_counts
    churn 8 Parallel -Xloggc:plain.log
    read_log plain.log
    check_counts
}

@test "a pause inside another counts once, and each collection in it counts" {
    cat >nested.log <<'LOG'
[0.100s][info][gc] Using Concurrent Mark Sweep
[0.200s][info][gc] GC(1) Pause Full (Allocation Failure) 13M->5M(15M) 68.000ms
[0.200s][info][gc] GC(0) Pause Young (Allocation Failure) 13M->5M(15M) 69.000ms
[0.300s][info][gc] GC(2) Pause Initial Mark 9M->9M(23M) 1.000ms
[0.400s][info][gc] GC(3) Pause Young (CMS Final Remark) 9M->9M(23M) 7.000ms
[0.401s][info][gc] GC(2) Pause Remark 9M->9M(23M) 8.000ms
LOG
    cat >nested-8.log <<'LOG'
0.131: [GC (Allocation Failure) 0.131: [ParNew (promotion failed): 3710K->3710K(3712K), 0.0010000 secs]0.132: [CMS0.133: [CMS-concurrent-sweep: 0.001/0.020 secs] [Times: user=0.01 sys=0.00, real=0.02 secs]
 (concurrent mode failure): 9602K->5120K(12288K), 0.0680000 secs] 13312K->5120K(16000K), [Metaspace: 2750K->2750K(1056768K)], 0.0690000 secs] [Times: user=0.06 sys=0.00, real=0.07 secs]
0.299: [GC (CMS Initial Mark) [1 CMS-initial-mark: 5120K(12288K)] 9216K(16000K), 0.0010000 secs] [Times: user=0.00 sys=0.00, real=0.00 secs]
0.393: [GC (CMS Final Remark) [YG occupancy: 3710 K (3712 K)]0.393: [GC (CMS Final Remark) 0.393: [ParNew: 3710K->384K(3712K), 0.0069000 secs] 9216K->9216K(16000K), 0.0070000 secs] [Times: user=0.01 sys=0.00, real=0.01 secs]
0.400: [Rescan (parallel) , 0.0005000 secs][1 CMS-remark: 8832K(12288K)] 9216K(16000K), 0.0080000 secs] [Times: user=0.01 sys=0.00, real=0.01 secs]
LOG
    local log
    for log in nested.log nested-8.log; do
        read_log "$log"
        check_understood
        check 'p.pauses | .count == 3 and .total_ns == 78000000'
        check 'kind("young").count == 2 and kind("full").count == 1 and p.collections.count == 3
            and kind("remark").pauses == 1 and kind("initial mark").count == 0'
    done
}

@test "evacuation failures, and the names that JDK 9 used" {
    cat >gc.log <<'LOG'
GC(0) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Allocation/Pinned) 15M->15M(16M) 1.000ms
GC(1) Pause Initial Mark (G1 Humongous Allocation) 15M->12M(16M) 2.000ms
GC(3) Pause Mixed (G1 Evacuation Pause) 15M->9M(16M) 3.000ms
LOG
    read_log gc.log
    check 'kind("mixed").count == 2 and kind("young").count == 1
        and p.collections.causes == {"G1 Evacuation Pause": 2, "G1 Humongous Allocation": 1}'
}

@test "JVMs that share a log are told apart by their pids" {
    local one=$AWKWARD/jdk21-parallel-minimal.log two=$FIXTURES/jvm/g1-17.log
    paste -d '\n' <(sed 's/s\]/s][41]/' "$one") <(sed 's/s\]/s][42]/' "$two") >shared.log
    diff <(figures shared.log | jq 'map(del(.pid))') <(figures "$one" "$two" | jq 'map(del(.pid))')
    read_log shared.log
    check '[.processes[].pid] == [41, 42]'
}

@test "collections that are missing from the middle are counted as lost" {
    sed 5,14d "$AWKWARD/jdk21-parallel-minimal.log" >gap.log
    read_log gap.log
    check 'p.lost_events == 10 and p.accuracy["collections.count"] == "lower-bound"'
}

@test "a pause counts where a cut line has run into it" {
    local log=$FIXTURES/jvm/g1-17.log
    sed -z 's/Metaspace: [^\n]*\n/Metasp/g' "$log" >joined.log
    reads_as "$log" joined.log
    log=$AWKWARD/jdk21-parallel-minimal.log
    sed '5{N;s/\n//}' "$log" >joined.log
    reads_as "$log" joined.log
}

@test "a major cycle that ends after later minor ones is no restart" {
    local id
    for id in 0 1 3 4 5 6 7 2 9 8 11 12 10 13 14 15 17 18; do
        echo "GC($id) Minor Collection (Allocation Rate) 20M(83%)->10M(42%) 0.010s"
    done | sed -E '/\((0|2|8|10)\)/s/Minor/Major/' >gc.log
    read_log gc.log
    check 'majors == 4 and minors == 14'
}

@test "generational ZGC's allocation is Eden's, and absent where whole pages would swamp it" {
    cycles() {
        echo "Using The Z Garbage Collector"
        local id
        for id in 0 1; do
            echo "GC($id) y: Eden               $1 (3%)           $2 (8%)           7 / 3"
            echo "GC($id) y: Reclaimed:         -                  -                 6M (5%)           25M (20%)"
            echo "GC($id) Minor Collection (Allocation Rate) 20M(31%)->8M(30%) 0.060s"
        done
        printf '%s\n' Heap " ZHeap           used 12M, capacity 64M, max capacity 64M"
    }
    read_log - < <(cycles 3M 10M)
    check 'p.bytes.allocated == (14 + 14 + 4) * 1048576 and p.bytes.collected == 20 * 1048576'
    read_log - < <(cycles 0M 1M)
    check 'p.collections.count == 2 and p.bytes.allocated == null and p.bytes.collected == null'
}

@test "what Shenandoah holds at exit counts as allocated" {
    printf '%s\n' "Using Shenandoah" Heap " Shenandoah Heap" \
        " 16384K max, 16384K soft max, 8192K committed, 3353K used" \
        " Metaspace       used 567K, committed 704K, reserved 1114112K" >gc.log
    read_log gc.log
    check 'p.complete and p.bytes.allocated == 3353 * 1024'
}

@test "JDK 8: a class histogram inside a record, and ParNew without CMS" {
    churn 8 G1 -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintClassHistogram{Before,After}FullGC
    read_log gc.log
    check_understood
    check_counts
    churn 8 ParNew -Xloggc:gc.log -XX:+PrintGCDetails
    read_log gc.log
    check 'p.collector == "Serial"'
}

@test "a long streak of cheap full collections does not hide a costly one" {
    awk 'BEGIN { for (id = 0; id < 25; id++) {
        pause = id < 20 ? 2 : 200; now += pause + (id == 20 ? 5000 : 1)
        printf "[%.3fs][info][gc] GC(%d) Pause Full (Ergonomics) 9M->8M(9M) %d.000ms\n",
            now / 1000, id, pause } }' >gc.log
    read_log gc.log
    grep '5 full collections ran back to back' report.txt
}

@test "what a log does not give is absent" {
    grep -v 'gc,phases\|gc,heap' "$FIXTURES/jvm/zgc-25.log" >plain.log
    read_log plain.log
    check 'p | .collections.count > 0 and .pauses.count == null
        and .accuracy["bytes.allocated"] != "exact"'
    read_log "$AWKWARD/jdk21-serial-no-decorators.log"
    check 'p | .time.total.elapsed_ns == null and .time.gc.cpu_ns == null and .bytes.promoted == null'
}
