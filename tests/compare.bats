#!/usr/bin/env bats
load support/common

setup() {
    need chezscheme
    cd "$BATS_TEST_TMPDIR" || return
    printf '#!/bin/sh\nexec chezscheme --script "%s" "$@"\n' "$PROGRAMS/chez/allocate.ss" >allocate
    chmod +x allocate
}

compare() {
    "$GCSTATS" compare -o report.txt --json report.json "$@"
}

# check_change METRIC EXPRESSION
check_change() {
    check "first(.comparisons[] | select(.metric == \"$1\")) | $2"
}

@test "compare: a rise of a tenth in allocation is caught, and no change is the same" {
    # The runtime's own 16 MB make these 100 MB and 110 MB.
    compare -n 3 --markdown report.md './allocate 84' './allocate 94' './allocate 84'
    check_change bytes.allocated '.verdict == "higher" and near(.ratio; 1.1; 0.01) and .low > 1'
    check '[.comparisons[] | select(.subject == 2 and .metric == "collections.count") | .verdict]
        == ["same"]'
    check '[.subjects[].runs] == [3, 3, 3] and .schema == 1'
    grep -qE '^  allocated .* 1\.[01][0-9]+ .* higher$' report.txt
    grep -qE '^\| allocated .*\*\*[0-9]+\.[0-9]% higher' report.md
    grep -q 'C/A' report.txt
}

@test "compare: commands are warmed up, then take turns" {
    compare -n 2 -w 1 'printf A >>order' 'printf B >>order'
    [[ $(<order) == ABBAAB ]]
    check '[.subjects[].runs] == [2, 2] and all(.comparisons[]; .metric != "bytes.allocated")'
}

@test "compare: saved reports show the change and claim no significance" {
    "$GCSTATS" -q --json a.json ./allocate 84
    "$GCSTATS" -q --json b.json ./allocate 184
    compare a.json <(printf '\xef\xbb\xbf' && sed 's/$/\r/' b.json)
    check_change bytes.allocated 'near(.ratio; 2; 0.01) and .verdict == "same" and .low == null'
    grep -q 'may be only noise' report.txt
}

@test "compare: --fail-on gates a command against a saved baseline" {
    "$GCSTATS" -q --json base.json ./allocate 84
    compare -n 2 -w 0 --fail-on 'bytes.allocated>+5%' base.json './allocate 86'
    run -123 compare -n 2 -w 0 --fail-on 'bytes.allocated>+5%' base.json './allocate 94'
    [[ $output == "gcstats: B fails on bytes.allocated>+5%: "*"a ratio of 1."* ]]
    run -123 compare --fail-on 'bytes.max_stack>+5%' base.json base.json
    [[ $output == *"not measured"* ]]
    jq '.processes[0].accuracy["bytes.allocated"] = "lower-bound"' base.json >bound.json
    run -0 compare --fail-on 'bytes.allocated>+5%' base.json bound.json
    [[ $output == "gcstats: B passes "*"only a bound" ]]
    run -125 compare --fail-on 'bytes.allocated>5' base.json base.json
}

@test "compare: a command that fails stops it, with its output shown" {
    run -125 compare true 'echo it broke >&2; exit 4'
    [[ ${lines[0]} == "it broke" && ${lines[1]} == *"failed (exit 4)" && ! -e report.json ]]
    run -125 compare true no-such-command
}

@test "compare: a bad operand is named, and no input is overwritten" {
    "$GCSTATS" -q --json base.json ./allocate 1
    head -c 300 base.json >cut.json
    run -125 compare base.json cut.json
    [[ $output == *"cut.json: damaged JSON"* ]]
    jq '.schema = 99' base.json >later.json
    run -125 compare base.json later.json
    run -125 "$GCSTATS" compare --json base.json base.json true
    jq -e .processes base.json
    run -125 compare base.json
}

@test "compare: Ctrl-C ends the command and prints what is known" {
    env --default-signal=INT "$GCSTATS" compare -w 0 -o report.txt true \
        'if [ -e once ]; then sleep 600 & echo $! >sleeper; wait; fi; touch once' 3>&- &
    wait_until test -s sleeper
    kill -INT $!
    local status=0
    wait $! || status=$?
    ((status == 130))
    grep -q 'wall time' report.txt
    grep -q Interrupted report.txt
    has_ended "$(<sleeper)"
}

@test "compare: a command's text stays text in Markdown and HTML" {
    local hostile=$': "<script>x</script> | **b** `:` [a](b) \e[31m"'
    compare -n 2 -w 0 --markdown report.md --html report.html true "$hostile"
    run -1 grep -E '<script|\*\*b|\[a\]|`' report.md
    run -1 grep '<script' report.html
    run -1 grep $'\e' report.md report.html report.txt report.json
    grep -q '^| wall time |' report.md
    grep -q '<td>wall time</td>' report.html
}

@test "compare: a mistyped file is named before anything runs, and - is stdin" {
    run -125 compare 'touch started' bsae.json
    [[ $output == "gcstats: bsae.json: No such file or directory" && ! -e started ]]
    "$GCSTATS" -q --json base.json ./allocate 1
    cp base.json copy.json
    compare - copy.json <base.json
    check_change bytes.allocated '.ratio == 1'
    compare - "$FIXTURES/go/go1.26.log" < <(cat "$FIXTURES/go/go1.26.log")
    check_change collections.count '.ratio == 1'
}

@test "compare: a total that leaves out an unobserved process is a lower bound" {
    "$GCSTATS" -q --json whole.json ./allocate 1
    "$GCSTATS" -q --json part.json sh -c './allocate 1; ulimit -f 1; ./allocate 1 | cat'
    compare whole.json part.json
    check '[.subjects[].metrics["collections.count"].accuracy] == [null, "lower-bound"]'
}

@test "compare: a command that asks at the terminal fails instead of hanging" {
    need script
    run -125 timeout 60 script -qec "'$GCSTATS' compare 'read -r reply </dev/tty' true" screen </dev/null
    [[ $output == *"/dev/tty"*"failed"* ]]
}

@test "compare: the progress bar is drawn only where it can be wiped" {
    need script
    TERM=xterm script -qec "'$GCSTATS' compare -q -n 1 true true" screen </dev/null >drawn
    grep -qF '%  true' drawn
    TERM=dumb script -qec "'$GCSTATS' compare -q -n 1 true true" screen </dev/null >plain
    [[ ! -s plain ]]
}

@test "compare: under nohup a hangup does not stop it" {
    nohup "$GCSTATS" compare -n 1 -w 0 --json report.json true \
        'touch started; until [ -e signalled ]; do sleep 0.02; done' >report.txt 3>&- &
    wait_until test -e started
    kill -HUP $!
    touch signalled
    wait $!
    check '[.subjects[].runs] == [1, 1]'
}

@test "compare: every run reads the whole of an input that is a file, and none of a pipe" {
    printf 'skipped\nline\n' >input
    { read -r && compare -n 1 'cat >>seen' 'cat >>seen'; } <input
    [[ $(<seen) == $'line\nline\nline\nline' ]]
    echo line | compare -n 1 'cat >>piped' true
    [[ ! -s piped ]]
}

@test "compare: a closed pipe costs no other output" {
    local status=0
    mkfifo pipe
    # shellcheck disable=SC2094 # it is opened for reading only so that it can be for writing
    "$GCSTATS" compare -n 1 --json report.json true true 4<>pipe >pipe 4<&- || status=$?
    ((status == 125))
    check '[.subjects[].runs] == [1, 1]'
}
