# Loaded by every .bats file. Each test runs in an empty folder of its own.

bats_require_minimum_version 1.5.0

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
BUILD=${GCSTATS_BUILD:-$ROOT/build}
GCSTATS=$BUILD/gcstats
RUNTIMES=${GCSTATS_RUNTIMES:-$HOME/.cache/gcstats/runtimes}
export PROGRAMS=$ROOT/tests/programs FIXTURES=$ROOT/tests/fixtures SHARED=$ROOT/../shared
export LC_ALL=C.UTF-8

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# missing WHAT: skips the test, or in CI fails it.
missing() {
    [[ -n ${GCSTATS_REQUIRE_ALL:-} ]] || skip "$1 is not installed"
    echo "$1 is not installed" >&2
    return 1
}

# need COMMAND...
need() {
    local command
    for command in "$@"; do
        command -v "$command" >/dev/null || missing "$command"
    done
}

# use_runtime FOLDER: puts a runtime of scripts/packages/runtimes*.txt first on the PATH.
use_runtime() {
    [[ -d $RUNTIMES/$1 ]] || missing "$1"
    PATH=$RUNTIMES/$1/bin:$PATH
}

# observe [OPTION...] COMMAND...: runs it under gcstats, which leaves report.json and report.txt.
observe() {
    "$GCSTATS" -o report.txt --json report.json "$@"
}

# check EXPRESSION: a jq expression must be true of report.json, or the values in it are shown.
#   p                  the only process
#   kind(NAME)         its kind of collection of that name; majors and minors count collections
#   truth              the JSON in truth.json, where a program has left its runtime's own figures
#   near(A; B; SHARE)  A is within SHARE of B; near(A; B; SHARE; SLACK) allows SLACK as well
check() {
    local truth=/dev/null
    [[ ! -e truth.json ]] || truth=truth.json
    # shellcheck disable=SC2016 # these are jq's variables
    local definitions='
        def p: if (.processes | length) == 1 then .processes[0] else error("not one process") end;
        def truth: $truth[0] // error("no truth.json");
        def kind($name): first(p.collections.kinds[] | select(.name == $name));
        def majors: [p.collections.kinds[] | select(.major) | .count] | add;
        def minors: [p.collections.kinds[] | select(.major | not) | .count] | add;
        def near($a; $b; $share; $slack):
            ($a - $b | fabs) <= $share * $b + $slack or error("\($a) is not near \($b)");
        def near($a; $b; $share): near($a; $b; $share; 0);'
    [[ $(jq --slurpfile truth "$truth" "$definitions $1" report.json) == true ]] && return
    echo "not true: $1" >&2
    jq -c . "$truth" report.json | cut -c 1-6000 >&2
    return 1
}

# What must hold of any report: the phases add up, and the kinds and pauses fit the totals.
check_consistent() {
    check 'all(.processes[] | select(.observed);
        all(.time | (map_values(.cpu_ns), map_values(.elapsed_ns)) | select(.mut);
            (.init // 0) + .mut + .gc + (.exit // 0) == .total)
        and (.collections.kinds | map(.count) | add // 0) <= .collections.count
        and (.pauses | .min_ns == null
             or (.min_ns <= .p50_ns and .p50_ns <= .p99_ns and .p99_ns <= .max_ns)))'
}

# After a normal run with collections of every kind, the report has just what `gcstats runtimes`
# promises for that runtime.
check_matches_support_table() {
    local promised
    promised=$("$GCSTATS" runtimes --json)
    # shellcheck disable=SC2016
    check "$promised"' as $all | p | . as $p
        | [$all[.runtime].fields | to_entries[] | .key as $path
           | .got = if $p | getpath($path | split(".")) then $p.accuracy[$path] // "exact"
                    else "absent" end
           | select(.got != .value)]
        | . == [] or error("promised otherwise: \(.)")'
}

# check_invisible COMMAND...: its output and status are the same alone and under gcstats.
check_invisible() {
    local alone=0 observed=0
    "$@" >alone.out 2>alone.err </dev/null || alone=$?
    observe "$@" >observed.out 2>observed.err </dev/null || observed=$?
    diff alone.out observed.out
    diff alone.err observed.err
    ((alone == observed))
}

# wait_until COMMAND...: tries it for up to a minute.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.02
    done
}

# has_ended PID: it is gone, or a zombie.
has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# compile_c NAME SOURCE [FLAG...]: builds it once for this .bats file, and copies it here.
compile_c() {
    local name=$1
    shift
    [[ -e $BATS_FILE_TMPDIR/$name ]] || cc -O1 -D_GNU_SOURCE -o "$BATS_FILE_TMPDIR/$name" "$@"
    cp "$BATS_FILE_TMPDIR/$name" .
}
