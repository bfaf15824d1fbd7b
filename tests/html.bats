#!/usr/bin/env bats
load support/common
load support/outputs

visit() {
    need chromium node
    node "$PROGRAMS/html/visit.js" "$1"
}

# many_pauses RUNS PAUSES
many_pauses() {
    awk -v runs="$1" -v pauses="$2" -f "$PROGRAMS/html/many_pauses.awk"
}

# check_page PAGE: its data agrees with report.json, however much was thinned.
check_page() {
    sed -n 's|^<script type="application/json" id="data">\(.*\)</script>$|\1|p' "$1" >truth.json
    # shellcheck disable=SC2016 # these are jq's variables
    check '. as $run | truth.census.processes == (.processes | length)
        and (truth.shown | length) == ([(.processes | length), 100] | min)
        and all(truth.shown[]; $run.processes[.number - 1] as $json | .timeline as $line
            | (.report | del(.threads)) == ($json | del(.threads))
            and [.report.threads[].pauses] == [$json.threads[].pauses]
            and ([.distribution[][1]] | add) == $json.pauses.count
            and ([$line.pauses[][][2]] | add) == $json.pauses.count
            and [$line.pauses[:-1][] | map(.[1]) | max] == [$json.collections.kinds[].max_pause_ns]
            and ([$line.lanes[] | (.before, .after, .sampled)[][1]] | max) == $json.bytes.max_heap
            and ([$line.lanes[].allocated[][1]] | add) == $json.bytes.allocated
            and ([$line.lanes[].promoted[][1]] | add) == $json.bytes.promoted)'
}

@test "html: the page of a live run draws and zooms, with a mouse and with a finger" {
    observe --html report.html "$BUILD/examples/binary-trees" -t 2 -n 256 16
    check_page report.html
    visit zooms
}

@test "html: its data agrees with the JSON for logs, and a recording gives the same page" {
    local log
    for log in "$FIXTURES"/{awkward/jdk{17-g1-restart,21-serial-no-decorators},jvm/g1-17,go/go1.26}.log; do
        "$GCSTATS" read -q --json report.json --html report.html --record report.rec "$log"
        check_page report.html
        "$GCSTATS" read -q --html - report.rec | cmp - report.html
    done
    grep -q 'Permission is hereby granted' report.html
    run -1 grep sourceMappingURL report.html
}

@test "html: arguments and names stay text" {
    compile_with_core hostile_names
    local markup='</script><img src=x onerror=alert(1)>'
    observe --html report.html ./hostile_names '<!--<script>' "$markup" $'\xff\e[0m\u202e'
    iconv -f UTF-8 -t UTF-8 report.html >/dev/null
    "$GCSTATS" compare -n 2 -w 0 --html compare.html true "true '$markup'"
    visit hostile
}

@test "html: what a run lacks is said, and leaves no empty chart" {
    need python3 ruby
    "$GCSTATS" read --html untimed.html "$FIXTURES/awkward/jdk21-serial-no-decorators.log"
    "$GCSTATS" read --html idle.html "$FIXTURES/awkward/jdk8-parallel-no-collections.log"
    observe --html sizeless.html python3 -c 'import gc; gc.collect()'
    run -137 observe --html killed.html ruby --disable-gems -e 'Process.kill(:KILL, $$)'
    observe --html unobserved.html "$GCSTATS" -q true
    observe --html plain.html true
    visit lacking
}

@test "html: a million pauses, or ten thousand processes, make a small page that has the worst" {
    many_pauses 1 1000000 | "$GCSTATS" read -q --json report.json --html pauses.html -
    check 'p.pauses.count == 1000000'
    check_page pauses.html
    many_pauses 10000 3 | "$GCSTATS" read -q --json report.json --html processes.html -
    check_page processes.html
    check '[truth.shown[].number] | sort == [range(9901; 10001)]'
    many_pauses 120 5000 | "$GCSTATS" read -q --json report.json --html both.html -
    check_page both.html
    [[ -z $(find . -name '*.html' -size +5000000c) ]]
    visit large
}

@test "html: a full disk is reported, and the program runs to its end" {
    run -125 "$GCSTATS" -q --html /dev/full touch finished
    [[ $output == *"No space left on device" && -e finished ]]
}
