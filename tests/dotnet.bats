#!/usr/bin/env bats
load support/common
load support/dotnet

setup_file() {
    [[ -d $RUNTIMES/dotnet-10 ]] || return 0
    set_up_dotnet "$RUNTIMES/dotnet-10"
    compile_csharp "$PROGRAMS/dotnet/Churn.cs" "$BATS_FILE_TMPDIR"
}

setup() {
    use_runtime dotnet-10
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/Churn.* .
    mkdir temporary
    # Left to itself, the runtime sizes generation 0 by the processor's cache.
    export DOTNET_GCgen0size=0x400000 TMPDIR=$PWD/temporary
    ulimit -c 0
}

teardown() {
    [[ -z ${server:-} ]] || stop_server
}

check_against_dotnet() {
    check_counts
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
    # The runtime leaves out the pauses in which server GC changes its number of heaps.
    check 'near([p.collections.kinds[].elapsed_ns] | add; truth.paused_ns; 0.1; 30e6)'
}

use_own_profiler() {
    compile_c own_profiler.so "$PROGRAMS/dotnet/own_profiler.c" -shared -fPIC
    export CORECLR_ENABLE_PROFILING=1 CORECLR_PROFILER_PATH=$PWD/own_profiler.so \
        CORECLR_PROFILER='{11111111-2222-3333-4444-555555555555}'
}

start_server() {
    mkfifo requests
    dotnet Churn.dll serve 15 <requests >answers &
    server=$!
    exec {to_server}>requests
}

stop_server() {
    exec {to_server}>&-
    wait "$server"
    server=
}

has_answered() {
    (($(wc -l <answers) == $1))
}

# ask_server NUMBER: has it allocate and collect for the NUMBERth time.
ask_server() {
    echo >&"$to_server"
    wait_until has_answered "$1"
}

# A trace has a thread of its own.
is_traced() {
    (($(cat /proc/"$server"/task/*/comm | grep -c EventPipe) > 1))
}

@test "dotnet: the figures are the runtime's own" {
    observe dotnet Churn.dll >truth.json
    check_against_dotnet
    check 'p.complete and p.version == truth.version and p.collector == "workstation"'
    check 'near(p.bytes.allocated - p.bytes.collected; truth.in_use; 0.01)'
    check 'kind("background").count > 0 and p.concurrent.cpu_ns < p.time.mut.cpu_ns'
    # A call that asks for a background collection starts none if one is running.
    check 'p.collections.forced == p.collections.causes.induced and (p.collections.forced | IN(3, 4))'
    # Each round keeps 4000 arrays of 184 bytes.
    check 'near(p.bytes.promoted; 60 * 4000 * 184; 0.1)'
    check_matches_support_table
}

@test "dotnet: server GC" {
    DOTNET_gcServer=1 observe dotnet Churn.dll return 30 >truth.json
    check_against_dotnet
    (($(nproc) == 1)) || check 'p.collector == "server"'
}

@test "dotnet: with background collection off there is none" {
    DOTNET_gcConcurrent=0 observe dotnet Churn.dll return 20 >truth.json
    check_against_dotnet
    check 'kind("background").count == 0 and p.pauses.count == p.collections.count'
    check 'p.collections.forced == 4 and p.pauses.total_ns == truth.paused_ns'
}

@test "dotnet: a young and a full collection in one stop, as when memory is short, are two" {
    DOTNET_GCProvModeStress=1 DOTNET_gcConcurrent=0 observe dotnet Churn.dll return 100 >truth.json
    check_against_dotnet
    check 'p.pauses.total_ns == truth.paused_ns'
}

@test "dotnet: a region without collections counts as one, as it does for the runtime" {
    local diagnostics
    for diagnostics in 1 0; do
        DOTNET_EnableDiagnostics=$diagnostics observe dotnet Churn.dll region 3 >truth.json
        check_counts
        check 'p.complete and p.collections.causes["no-GC region"] == 1'
    done
}

@test "dotnet: a runtime that fails to start is not observed" {
    DOTNET_GCHeapHardLimit=1 check_invisible dotnet Churn.dll
    check 'p.observed | not'
}

@test "dotnet: the report is whole after Environment.Exit and an unhandled exception" {
    local ending
    for ending in exit:3 throw:134; do
        run -"${ending#*:}" --separate-stderr observe dotnet Churn.dll "${ending%:*}" 5
        echo "$output" >truth.json
        check_against_dotnet
        check 'p.complete'
    done
}

@test "dotnet: after SIGTERM and kill -9 every collection is there" {
    local ending
    for ending in TERM:143 KILL:137; do
        run -"${ending#*:}" --separate-stderr observe dotnet Churn.dll "${ending%:*}" 20
        echo "$output" >truth.json
        check_against_dotnet
        check '(p.complete | not) and p.accuracy["bytes.allocated"] == "lower-bound"'
    done
}

@test "dotnet: behind a shell, bytes are counted when nothing is ever collected" {
    observe sh -c 'dotnet --list-runtimes >/dev/null; dotnet Churn.dll return 0; true' >truth.json
    check 'p.complete and p.collections.count == 0 and truth.counts[0] == 0'
    check 'p.bytes.allocated > 1e6 and near(p.bytes.allocated; truth.allocated; 0.01; 32e3)'
}

@test "dotnet: an application's own host, and a single-file application" {
    local library=("$DOTNET_ROOT"/sdk/*/Microsoft.NET.HostModel.dll) host
    cp "${library[0]}" .
    compile_csharp "$PROGRAMS/dotnet/Package.cs" . -reference:"${library[0]}"
    dotnet Package.dll "$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Host.*/*/runtimes/*/native Churn
    for host in ./Churn single/Churn; do
        observe "$host" return 5 >truth.json
        check_against_dotnet
        check 'p.complete'
        check_invisible "$host" surroundings
    done
}

@test "dotnet: neither the program nor its children see a variable or a descriptor" {
    check_invisible dotnet Churn.dll surroundings
    check 'p.observed'
    use_own_profiler
    check_invisible dotnet Churn.dll surroundings
    check 'p.observed'
}

@test "dotnet: the user's profiler keeps its place, and a trace gives the figures" {
    use_own_profiler
    observe dotnet Churn.dll return 30 >truth.json 2>errors.txt
    [[ $(<errors.txt) == "the user's profiler was loaded" ]]
    check_against_dotnet
    check 'p.complete and p.version == truth.version and p.accuracy["bytes.allocated"] == null'
    check 'p.collections.causes.allocation > 20 and (p.collections.forced | IN(3, 4))'
    [[ -z $(ls temporary) ]]
    # What a background collection frees is a rough estimate, the more so the longer it takes.
    DOTNET_gcConcurrent=0 observe dotnet Churn.dll return 10 >truth.json 2>errors.txt
    check 'near(p.bytes.collected; truth.allocated - truth.in_use; 0.01)'
}

@test "dotnet: a trace that kill -9 cuts off gives lower bounds" {
    DOTNET_EnableDiagnostics=0 run -137 --separate-stderr observe dotnet Churn.dll KILL 20
    echo "$output" >truth.json
    check 'p.collections.count <= truth.counts[0] and (p.complete | not)'
    check 'p.accuracy["collections.count"] == "lower-bound"'
}

@test "dotnet: with the user's profiler and the user's trace, both are left alone" {
    use_own_profiler
    DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=own.nettrace DOTNET_EventPipeRundown=0 \
        observe dotnet Churn.dll return 0 >/dev/null
    check '(p.observed | not) and p.collections == null'
    [[ -s own.nettrace ]]
}

@test "dotnet: attach counts what happens until it is stopped, and leaves the process as it was" {
    start_server
    ask_server 1
    "$GCSTATS" attach --json report.json "$server" >report.txt {to_server}>&- &
    local attached=$!
    wait_until is_traced
    ask_server 2
    kill -TERM "$attached"
    wait "$attached"
    jq -s '{counts: [range(3) as $i | .[1].counts[$i] - .[0].counts[$i]],
            allocated: (.[1].allocated - .[0].allocated)}' answers >truth.json
    check_counts
    check 'p.accuracy["collections.count"] == null and p.bytes.allocated < 1.05 * truth.allocated'
    check 'p.bytes.allocated > 0.7 * truth.allocated'
    wait_until eval '! is_traced'
    ask_server 3
}

@test "dotnet: attach ends with the process" {
    start_server
    ask_server 1
    "$GCSTATS" attach --json report.json "$server" >report.txt {to_server}>&- &
    local attached=$!
    wait_until is_traced
    ask_server 2
    stop_server
    wait "$attached"
    check "p.complete and p.collections.count == $(jq -s '.[1].counts[0] - .[0].counts[0]' answers)"
}

@test "dotnet: attach says why when diagnostics are off" {
    DOTNET_EnableDiagnostics=0 start_server
    ask_server 1
    run -125 "$GCSTATS" attach "$server"
    [[ $output == *"has no diagnostics socket"* ]]
}
