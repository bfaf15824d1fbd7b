#!/usr/bin/env bats
load support/common
load support/dotnet

read_trace() {
    "$GCSTATS" read --json report.json "$@" >report.txt
}

@test "nettrace: the figures are those that the program printed" {
    local name
    for name in short workstation server; do
        cp "$FIXTURES/nettrace/$name.json" truth.json
        read_trace "$FIXTURES/nettrace/$name.nettrace"
        check_counts
        check 'p.complete and p.version == truth.version and p.collections.causes.induced >= 2'
        check 'near([p.collections.kinds[].elapsed_ns] | add; truth.paused_ns; 0.1)'
        check 'near(p.bytes.allocated; truth.allocated; 0.15; 1e6)'
        check 'p.bytes.allocated <= truth.allocated and p.accuracy["bytes.allocated"] ==
            if kind("background").count > 0 then "lower-bound" else "estimate" end'
    done
    check 'p.collector == "server" and kind("background").count > 0'
}

@test "nettrace: a verbose trace, with stack samples and a rundown, agrees with the live run" {
    use_runtime dotnet-10
    set_up_dotnet "$RUNTIMES/dotnet-10"
    compile_csharp "$PROGRAMS/dotnet/Churn.cs" .
    DOTNET_GCgen0size=0x400000 DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=gc.nettrace \
        DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:1:5,Microsoft-DotNETCore-SampleProfiler:0:5 \
        observe dotnet Churn.dll return 40 >/dev/null
    jq '.processes[0]' report.json >truth.json
    read_trace gc.nettrace
    check '(p.collections.kinds | map(.count)) == (truth.collections.kinds | map(.count))'
    check 'p.pid == truth.pid and p.pauses.count == truth.pauses.count'
    check 'near(p.bytes.allocated; truth.bytes.allocated; 0.01)'
    check 'near(p.bytes.max_heap; truth.bytes.max_heap; 0.01)'
    check 'near(p.bytes.promoted; truth.bytes.promoted; 0.05)'

    DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=jit.nettrace DOTNET_EventPipeRundown=0 \
        DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:10:4 dotnet Churn.dll return 1
    read_trace jit.nettrace
    check '(p.observed | not) and p.collections == null'
}

@test "nettrace: one that is cut off is read as far as it goes" {
    cp "$FIXTURES/nettrace/short.json" truth.json
    head -c -10 "$FIXTURES/nettrace/short.nettrace" >cut.nettrace
    read_trace cut.nettrace
    check '(p.complete | not) and p.collections.count == truth.counts[0]'
}

@test "nettrace: a damaged trace, or a newer format, is refused by name" {
    {
        head -c 102 "$FIXTURES/nettrace/short.nettrace"
        head -c 100 /dev/zero
    } >damaged.nettrace
    run -125 "$GCSTATS" read damaged.nettrace
    [[ $output == *"damaged.nettrace: the trace is damaged after byte 102" ]]
    {
        printf 'Nettrace\0\0\0\0\6\0\0\0'
        head -c 100 /dev/zero
    } >newer.nettrace
    run -125 "$GCSTATS" read newer.nettrace
    [[ $output == *"newer.nettrace: the trace is not in version 4 or 5"* ]]
}
