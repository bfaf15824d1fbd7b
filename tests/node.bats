#!/usr/bin/env bats
load support/common
load support/node

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$PROGRAMS"/node/*.js .
    export npm_config_offline=true npm_config_update_notifier=false npm_config_audit=false \
        npm_config_fund=false npm_config_cache=$PWD/cache npm_config_logs_max=0
}

# For short runs. While V8 marks or sweeps, the heap's size that the program prints is unsteady.
ONLY_SCAVENGES=--initial-old-space-size=512

pauses_in_csv() {
    awk -F , 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "elapsed_ns") column = i }
              NR > 1 { print $column }' report.csv | paste -s -d ,
}

check_against_trace() {
    check 'p.runtime == "v8" and p.collections.count == truth.collections'
    check 'kind("scavenge").count == truth.scavenges and p.pauses.count == truth.collections'
    check_consistent
}

own_figures() {
    observe_traced 0 --expose-gc churn.js
    check_against_trace
    check 'p.complete and near(p.bytes.allocated; truth.allocated; 0.01)'
    check 'near(p.bytes.promoted; truth.promoted_by_scavenges; 0.02)'
    check 'p.collections.forced == 2 and kind("mark-compact").count >= 2'
    check "p.version == \"$(node -p process.versions.v8)\""
    check_matches_support_table
    # Node 20 writes its trace within the pause, and on a busy machine a few writes take long.
    check "[$(pauses_in_csv)]"' | [., truth.pauses_ms] | transpose
        | map(.[0] / 1e6 / (.[1] + 0.1)) | sort | near(.[length / 2 | floor]; 1; 0.1)'
}

@test "node: the figures of a busy synchronous loop are V8's own" {
    each_node own_figures
}

exact_allocation() {
    local loop='for (let i = 0; i < process.argv[1]; i++) globalThis.kept = new Array(30)'
    observe node -e "$loop" 0
    jq '.processes[0].bytes.allocated' report.json >truth.json
    observe node -e "$loop" 1000000
    # Each array has 30 words, and 48 bytes of headers.
    check 'near(p.bytes.allocated - truth; 288e6; 0.005)'
}

@test "node: allocation grows by the size of the objects that the program makes" {
    each_node exact_allocation
}

orderly_endings() {
    local ending
    for ending in exit:3 throw:1; do
        observe_traced "${ending#*:}" "$ONLY_SCAVENGES" churn.js "${ending%:*}" 15
        check_against_trace
        check 'p.complete and near(p.bytes.allocated; truth.allocated; 0.01)'
    done
}

@test "node: the report is whole after process.exit and an uncaught exception" {
    each_node orderly_endings
}

fatal_signals() {
    local ending
    for ending in term:143 kill:137; do
        observe_traced "${ending#*:}" "$ONLY_SCAVENGES" churn.js "${ending%:*}" 15
        check_against_trace
        check 'near(p.bytes.allocated; truth.allocated; 0.01)'
        check '(p.complete | not) and p.accuracy["bytes.allocated"] == "lower-bound"'
    done
}

@test "node: after it sends itself SIGTERM or SIGKILL every collection is there" {
    each_node fatal_signals
}

harmless_signal() {
    observe_traced 3 "$ONLY_SCAVENGES" -r ./signal_self.js churn.js exit 15
    check_against_trace
    check 'p.complete and near(p.bytes.allocated; truth.allocated; 0.01)'
    check 'p.time.exit.cpu_ns < p.time.mut.cpu_ns'
}

@test "node: a harmless signal to itself is not taken for its end" {
    each_node harmless_signal
}

killed_from_outside() {
    observe_traced 137 "$ONLY_SCAVENGES" churn.js killed 15
    check_against_trace
    check 'near(p.bytes.allocated; truth.allocated_by_last_collection; 0.01)'
    check '(p.complete | not) and p.accuracy["bytes.allocated"] == "lower-bound"'
}

@test "node: kill -9 from another process loses only the bytes after the last collection" {
    each_node killed_from_outside
}

no_collection() {
    observe_traced 0 --min-semi-space-size=64 --max-semi-space-size=64 churn.js return 3
    check 'p.collections.count == 0 and truth.collections == 0 and p.time.gc.elapsed_ns == 0'
    # The compiler's threads go on allocating after the program has printed.
    check 'p.bytes.allocated >= truth.allocated and near(p.bytes.allocated; truth.allocated; 0; 1e6)'
}

@test "node: bytes are counted when nothing is ever collected" {
    each_node no_collection
}

workers() {
    observe_traced 0 churn.js workers 15
    check_against_trace
    check 'p.complete and (p.threads | map(.id) | sort) == [0, 1, 2, 3]'
    check '(p.threads | map(.collections.count) | sort) == truth.by_isolate'
    # shellcheck disable=SC2016 # jq's variable
    check 'p.threads[0] as $main | all(p.threads[1:][];
        near(.bytes.allocated; $main.bytes.allocated; 0.05)
        and .time.total.elapsed_ns < $main.time.total.elapsed_ns)'
    check 'p.bytes.allocated == (p.threads | map(.bytes.allocated) | add)'
}

@test "node: each worker is a thread, however it ends and whatever its environment" {
    each_node workers
}

@test "node: a worker that is stopped before it runs anything has ended" {
    need node
    observe node -e 'new worker_threads.Worker("", { eval: true }).terminate().then(() => {
        for (let i = 0; i < 300; i++) globalThis.kept = new Array(100000).fill(i); })'
    check 'p.complete and p.threads[1].time.total.elapsed_ns < p.time.total.elapsed_ns - p.time.gc.elapsed_ns'
}

@test "node: minor mark-sweep is a kind of its own" {
    use_runtime node-24
    observe_traced 0 --minor-ms churn.js
    check_against_trace
    check 'kind("minor mark-sweep").count > 0 and truth.scavenges == 0'
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
}

@test "node: the permission model does not mind" {
    use_runtime node-24
    observe_traced 0 --permission --allow-fs-read="$PWD" churn.js return 5
    check_against_trace
    check 'p.complete'
}

out_of_memory() {
    ulimit -c 0
    observe_traced 134 --max-old-space-size=16 -e 'for (const all = [];;) all.push([all.length])'
    check 'near(p.collections.count; truth.collections; 0; 1) and p.bytes.max_live > 12e6'
}

@test "node: running out of heap still gives a report" {
    each_node out_of_memory
}

child_processes() {
    # shellcheck disable=SC2016 # for the inner shell
    observe sh -c 'node -e "$0"; true' '
        const { execSync, fork } = require("child_process");
        execSync("ls");
        fork("churn.js", ["return", "5"], { execArgv: [] });' >/dev/null
    check '(.processes | length) == 2 and all(.processes[]; .complete)'
    check '.processes | map(.bytes.allocated) | sort | .[0] < 10e6 and .[1] > 30e6'
}

@test "node: behind a shell, each Node child is reported, and no other" {
    each_node child_processes
}

invisible() {
    check_invisible node -e 'console.log(process.execArgv.length, process.env.NODE_OPTIONS,
        fs.readdirSync("/proc/self/fd").length, process.getActiveResourcesInfo(), typeof gc);
        console.error("shown"); process.exitCode = 4'
    check_invisible node --version
    check 'p.observed | not'
}

@test "node: the program cannot tell" {
    each_node invisible
}

@test "node: npm packs, lists and tests the same as alone" {
    use_runtime node-24
    mkdir package
    cd package
    cp ../churn.js .
    echo '{"name": "sample", "version": "1.0.0", "files": ["churn.js"],
           "scripts": {"test": "node churn.js exit 5 >/dev/null"}}' >package.json
    check_invisible npm pack --json
    check 'p.complete and p.collections.count > 0'
    check_invisible npm ls
    check_invisible npm test
    check '.exit.code == 3 and (.processes | length) == 2 and all(.processes[]; .complete)'
}
