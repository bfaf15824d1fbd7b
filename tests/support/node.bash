# Node's own figures, to compare reports with.

# each_node COMMAND...: runs it with Debian's Node, and then with Node 24.
each_node() {
    need node
    "$@"
    (
        use_runtime node-24
        "$@"
    )
}

# Turns the output of churn.js under --trace-gc-nvp into truth.json.
read_trace() {
    jq -Rn '[inputs] as $lines
        | def figures: [scan("([a-z_.]+)=([^ ]+)") | {key: .[0], value: (.[1] | tonumber? // .)}]
                       | from_entries;
          def sum(f): map(f) | add // 0;
          [$lines[] | select(test(" gc=")) | figures] as $all
        | ($all | map(select(.gc == "s"))) as $scavenges
        | ($all | last | .end_object_size // .total_size_after // 0) as $last_heap
        | {collections: ($all | length),
           scavenges: ($scavenges | length),
           by_isolate: ([$lines[] | scan(":0x[0-9a-f]+")] | group_by(.) | map(length) | sort),
           allocated: (($all | sum(.allocated))
                       + ($lines | last | capture("^heap (?<it>[0-9]+)").it | tonumber - $last_heap)
                         // ($all | sum(.allocated))),
           allocated_by_last_collection: ($all | sum(.allocated)),
           promoted_by_scavenges: ($scavenges | sum(.promoted)),
           pauses_ms: ($all | map(.pause))}' trace.txt >truth.json
}

# observe_traced STATUS ARGUMENT...: runs Node with its own trace, and expects that exit status.
observe_traced() {
    local expected=$1 status=0
    shift
    observe --csv report.csv node --trace-gc --trace-gc-nvp "$@" >trace.txt 2>errors.txt || status=$?
    ((status == expected))
    read_trace
}
