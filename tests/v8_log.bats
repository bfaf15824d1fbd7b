#!/usr/bin/env bats
load support/common
load support/node

read_log() {
    "$GCSTATS" read --json report.json "$@" >report.txt
}

# scavenge PID ADDRESS TIME: a line of --trace-gc, for a pause of 2 ms.
scavenge() {
    printf '[%s:%s] %8d ms: Scavenge 4.0 (6.0) -> 3.0 (8.0) MB, 2.00 / 0.00 ms  %s\n' "$@" \
        '(average mu = 1.000, current mu = 1.000) allocation failure; '
}

live_and_log() {
    observe node --expose-gc "$@" churn.js return 30 >gc.log
    jq '.processes[0]' report.json >truth.json
    read_log gc.log
    check 'p.pid == truth.pid and p.notes == []'
    check '(p.collections.kinds | map(.count)) == (truth.collections.kinds | map(.count))'
    check 'near(p.bytes.collected; truth.bytes.collected; 0.01)'
    check 'near(p.bytes.max_heap; truth.bytes.max_heap; 0.01)'
    check 'near(p.bytes.max_live; truth.bytes.max_live; 0.01)'
    check_consistent
}

both_styles() {
    live_and_log --trace-gc
    check 'p.collections.forced == 1 and p.collections.causes.testing == 1'
    check 'near(p.bytes.peak_memory; truth.bytes.peak_memory; 0.05)'
    live_and_log --trace-gc --trace-gc-nvp
    check 'p.bytes.promoted >= truth.bytes.promoted * 0.99 and p.accuracy["bytes.max_heap"] == null'
}

@test "v8 log: a live run and its log agree" {
    cp "$PROGRAMS/node/churn.js" .
    each_node both_styles
}

workers_in_log() {
    observe node --trace-gc "$PROGRAMS/node/churn.js" workers 5 >gc.log
    jq '.processes[0]' report.json >truth.json
    read_log gc.log
    check '(p.threads | map(.collections.count) | sort) == (truth.threads | map(.collections.count) | sort)'
    check 'p.threads[0].collections.count == truth.threads[0].collections.count'
    check 'p.accuracy["time.gc.elapsed_ns"] == "estimate"'
    check_consistent
}

@test "v8 log: workers are threads" {
    each_node workers_in_log
}

@test "v8 log: old and new versions give the pauses that their lines say" {
    local log
    for log in "$FIXTURES"/v8/node{4,12,26}.log "$FIXTURES"/v8/*-nvp.log; do
        grep -oP '(MB, |pause=|"pause":)\K[0-9.]+(?= / | mutator|,"mutator)' "$log" |
            jq -s . >truth.json
        read_log "$log"
        check 'p.collections.count == (truth | length) and majors > 0 and p.notes == []'
        check 'near(p.pauses.total_ns / 1e6; truth | add; 1e-9) and p.bytes.max_live > 1e6'
    done
}

@test "v8 log: causes are the same words in every version" {
    read_log "$FIXTURES/v8/node12.log"
    check 'p.collections.causes | keys
        == ["allocation failure", "finalize incremental marking via stack guard", "testing"]'
    read_log "$FIXTURES/v8/node4.log"
    check 'p.collections.forced == 1 and p.collections.causes["allocation failure"] > 0'
    read_log "$FIXTURES/v8/node26-nvp.log"
    check 'p.collections.forced == 1 and p.collections.causes["allocation failure"] > 0'
}

@test "v8 log: the last few collections, printed again as memory runs out, count once" {
    read_log "$FIXTURES/v8/node20-out-of-memory.log"
    check 'p.collections.count == 9 and majors == 2'
    sed -n '/Last few/,$p' "$FIXTURES/v8/node20-out-of-memory.log" >errors.log
    read_log errors.log
    check 'p.collections.count == 2'
}

@test "v8 log: interleaved processes are told apart" {
    {
        scavenge 10 0x5500 20
        scavenge 11 0x5500 10
        scavenge 10 0x5500 40
    } >gc.log
    read_log gc.log
    check '.processes | map([.pid, .collections.count, .bytes.allocated / 1048576])
        == [[10, 2, 5], [11, 1, 4]]'
}

@test "v8 log: a line that another isolate's has split in two is put together" {
    {
        echo '[1:0x55d000000000] 20 ms: [1:0x7f1000000000] 10 ms: pause=1.0 mutator=5.0 gc=s '
        echo 'pause=3.0 mutator=9.0 gc=mc reduce_memory=0'
    } >gc.log
    read_log gc.log
    check 'p.threads | sort_by(.id) | map(.pauses.total_ns) == [3e6, 1e6]'
}

@test "v8 log: a restart under the same pid is a new run, and a reused address a new worker" {
    {
        scavenge 1 0x55d000000000 900
        scavenge 1 0x7f1000000000 50
        scavenge 1 0x7f1000000000 20
        scavenge 1 0x56a000000000 30
        scavenge 1 0x56a000000000 10
    } >gc.log
    read_log gc.log
    check '.processes | map(.threads | length) == [3, 1, 1]'
}

@test "v8 log: a worker may have its memory from the main thread's arena" {
    {
        scavenge 1 0x35000000 900
        scavenge 1 0x35400000 50
        scavenge 4711 0x35000000 900
        scavenge 4711 0x12000000 50
    } >gc.log
    read_log gc.log
    check '.processes | map(.threads | length) == [2, 2]'
}

@test "v8 log: a worker's younger clock is not taken for a rotated file" {
    read_log "$FIXTURES/v8/node20-workers.log"
    check 'p.collections.count == 55 and (p.threads | length) == 4'
}

@test "v8 log: one that starts late counts neither the time nor the bytes before it" {
    {
        scavenge 1 0x5500 3600000
        scavenge 1 0x5500 3600100
    } >gc.log
    read_log gc.log
    check 'p.time.total.elapsed_ns == 102e6 and p.bytes.allocated == 1048576'
}

@test "v8 log: the program's output and decimal commas change nothing" {
    read_log "$FIXTURES/v8/node26.log"
    jq '.processes[0]' report.json >truth.json
    sed -E 's/([0-9])\.([0-9])/\1,\2/g; s/^/[info] [12] working... /; a [3:4] 5 ms: done' \
        "$FIXTURES/v8/node26.log" >gc.log
    read_log gc.log
    check 'p | [.bytes, .pauses, .collections, .notes] == (truth | [.bytes, .pauses, .collections, []])'
}

@test "v8 log: a line that is cut short is owned up to" {
    {
        scavenge 1 0x5500 10
        scavenge 1 0x5500 20 | cut -c 1-50
        scavenge 1 0x5500 30
    } >gc.log
    read_log gc.log
    check 'p.collections.count == 2'
    grep -qiE 'line 2\b' report.txt
}
