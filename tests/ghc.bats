#!/usr/bin/env bats
load support/common
load support/ghc

# build NAME [FLAG...]: the program is compiled once, and linked once for each name.
build() {
    [[ -e $BATS_FILE_TMPDIR/$1 ]] ||
        ghc -v0 -O -outputdir "$BATS_FILE_TMPDIR/objects$([[ $* != *-dynamic* ]] || echo -dynamic)" \
            -optl-s -o "$BATS_FILE_TMPDIR/$1" "${@:2}" "$PROGRAMS/ghc/Churn.hs"
    cp "$BATS_FILE_TMPDIR/$1" .
}

setup() {
    need ghc
    cd "$BATS_TEST_TMPDIR" || return
    build plain
}

# observe_with_summary COMMAND...: also leaves the runtime's own figures in truth.json.
observe_with_summary() {
    local status=0
    GHCRTS=-s observe "$@" 2>summary.txt || status=$?
    truth_from_summary summary.txt
    return "$status"
}

@test "ghc: with default link options the figures are the runtime's own, also behind a script" {
    observe_with_summary ./plain
    check_against_summary
    check 'p.bytes.max_slop == truth.max_slop and near(p.time.gc.elapsed_ns / 1e9; truth.gc_elapsed; 0; 0.001)'
    check_matches_support_table
    # Without statistics of its own it does the same, to within the length of its environment.
    observe sh -c './plain; true'
    check 'near(p.bytes.allocated; truth.allocated; 0.001) and p.pauses.min_ns > 0'
    check 'near(p.collections.count; truth["gen 0"] + truth["gen 1"]; 0; 2)'
}

@test "ghc: threads, three generations and one generation" {
    build threaded -threaded -rtsopts
    local option
    for option in -N2 -G3 -G1; do
        observe_with_summary ./threaded +RTS "$option" -A4m
        check_against_summary
    done
}

@test "ghc: the non-moving collector's own pauses and work are counted" {
    build threaded -threaded -rtsopts
    observe ./threaded +RTS -xn -S 2>log.txt
    truth_from_summary log.txt
    check 'p.complete and p.collector == "non-moving" and p.collections.count == truth["gen 0"] + truth["gen 1"]'
    check "p.pauses.count == p.collections.count + $(grep -c '# sync' log.txt)"
    check 'near(p.concurrent.cpu_ns / 1e9; truth.concurrent_cpu; 0; 0.001) and p.concurrent.cpu_ns > 0'
}

@test "ghc: a program linked with -dynamic, and ghc itself" {
    build dynamic -dynamic
    observe_with_summary ./dynamic
    check_against_summary
    check "p.version == \"$(ghc --numeric-version)\""
    observe ghc -e 'length (show (product [1 .. 3000]))' +RTS -ssummary.txt
    truth_from_summary summary.txt
    check_against_summary
}

@test "ghc: programs that accept no runtime options are observed too" {
    observe_with_summary ./plain
    local policy
    for policy in none ignoreAll; do
        build "$policy" "-rtsopts=$policy"
        check_invisible "./$policy"
        check 'p.complete and near(p.bytes.allocated; truth.allocated; 0.001)'
    done
}

@test "ghc: the report is whole after exit, an exception and SIGINT, and of a program that is idle" {
    local ending
    for ending in exit:3 raise:1 int:130 idle:0; do
        run -"${ending#*:}" observe_with_summary ./plain "${ending%:*}"
        check_against_summary
    done
    check 'p.collections.count == 1 and p.time.exit != null and p.time.init != null'
}

@test "ghc: every collection is there after SIGTERM, kill -9, exitImmediately and exec" {
    local ending
    for ending in term:143 kill:137 immediately:4 exec:0; do
        GHCRTS=-T run -"${ending#*:}" observe ./plain "${ending%:*}"
        check 'p.collections.count == truth.collections and p.bytes.allocated == truth.allocated'
        check '(p.complete | not) and p.accuracy["bytes.allocated"] == "lower-bound"'
    done
}

@test "ghc: the child of forkProcess has only its own allocation" {
    observe_with_summary ./plain fork
    # shellcheck disable=SC2016
    check '(.processes | sort_by(.bytes.allocated)) as [$child, $parent]
        | $parent.collections.count == truth["gen 0"] + truth["gen 1"]
          and $child.complete and $child.bytes.allocated < $parent.bytes.allocated / 5
          and $child.time.total.elapsed_ns < $parent.time.total.elapsed_ns'
    check_consistent
}

@test "ghc: the program cannot tell, and its statistics stay off" {
    check_invisible ./plain raise 'two words' --RTS +RTS
    [[ $(tail -n 2 observed.out | xargs) == "False Nothing" ]]
    check_invisible ./plain +RTS -A1m
}

@test "ghc: the user's -S, -t and linked-in options print what they ask for, and agree" {
    build logging -rtsopts -with-rtsopts=-Slog.txt
    observe ./logging
    "$GCSTATS" read -q --json truth.json log.txt
    check '[., truth | p | [(.collections.kinds[] | .name, .count, .major), (.bytes | del(.max_rss))]]
        | .[0] == .[1]'
    observe ./logging +RTS -tbrief.txt
    "$GCSTATS" read -q --json truth.json brief.txt
    check '[., truth | p | [.collections.count, .bytes.allocated, .bytes.max_live]] | .[0] == .[1]'
}

has_sampled() {
    kill -USR1 "$1" && grep -qs '^ghc' report.txt
}

# sample_static COMMAND: it waits for the end of its input, which comes after one more sample.
sample_static() {
    rm -f input output report.txt
    mkfifo input
    "$GCSTATS" -o report.txt --json report.json sh -c "$1" <input >output 3>&- &
    local launcher=$!
    exec 4>input
    wait_until grep -q waiting output
    wait_until has_sampled "$launcher"
    exec 4>&-
    wait "$launcher"
}

@test "ghc: a static program's counters are read from outside, behind a script too" {
    build static -optl-static -optl-pthread 2>warnings.txt
    check_invisible ./static
    check 'p.runtime == "ghc"'
    sample_static 'GHCRTS=-s exec ./static wait 2>summary.txt'
    truth_from_summary summary.txt
    # The last collection, at shutdown, may come after the last sample.
    check 'truth["gen 0"] == minors and (truth["gen 1"] - majors | IN(0, 1))'
    check 'p.bytes.max_live == truth.max_live and p.bytes.peak_memory == truth.mebibytes * 1048576'
    check 'near(p.bytes.allocated; truth.allocated; 0.001) and near(p.bytes.copied; truth.copied; 0.01)'
    check 'p.time.gc.cpu_ns / 1e9 | . <= truth.gc_cpu + 0.001 and . > truth.gc_cpu / 2'
    sample_static './static wait; :'
    check 'near(p.bytes.allocated; truth.allocated; 0.001) and p.time.gc == null and p.pauses == null'
    check 'p.accuracy["collections.count"] == "lower-bound"'
}
