# What of the layouts needs a real process: locales, and a real JSON parser.

load support/common
load support/library

# use_locale NAME: compiles it, so that the test does not depend on which are installed.
use_locale() {
    [[ -e /usr/share/i18n/locales/$1 ]] || missing "the source of locale $1"
    export LOCPATH=$BATS_FILE_TMPDIR
    [[ -d $LOCPATH/$1 ]] || localedef -i "$1" -f ISO-8859-1 "$LOCPATH/$1"
}

@test "idris writes numbers as the user's locale does, and leaves the program's alone" {
    embed embedder embedder.c
    use_locale de_DE
    LC_ALL=de_DE ./embedder collect idris >out.txt
    grep -x '           1\.000\.000 bytes allocated in the heap' out.txt
    grep -xE 'TOTAL time: +[0-9]+,[0-9]{3}s' out.txt
    grep -x 'afterwards: C 1000000 0\.5' out.txt
    LC_ALL=de_DE "$GCSTATS" --layout idris ./embedder collect 2>&1 | grep ' 1\.000\.000 bytes alloc'
}

@test "idris does without grouping where the locale is not installed" {
    embed embedder embedder.c
    env LC_ALL=xx_XX ./embedder collect idris | grep -x '             1000000 bytes allocated in the heap'
}

@test "no other layout follows a locale that the program has set" {
    embed embedder embedder.c
    use_locale de_DE
    LC_ALL=de_DE ./embedder setlocale collect mlton >out.txt
    grep -x 'total bytes allocated: 1,000,000 bytes' out.txt
    grep -xE 'total GC time: [0-9,]+ ms \([0-9]+\.[0-9]%\)' out.txt
    LC_ALL=de_DE ./embedder setlocale collect olly-json | jq -e '.max_latency > 0'
}

@test "olly-json is JSON, with the report's figures and null for the rest" {
    "$GCSTATS" -o truth.json --json report.json --layout olly-json \
        "$BUILD/examples/binary-trees" -t 2 -n 64 10
    check 'truth | (.distr_latency | length) == 18 and (.domain_stats | keys) == ["0", "1"]
        and .allocations.total_heap > 0 and .allocations.minor_heap == null'
    check 'near(truth.max_latency * 1e6; p.pauses.max_ns; 0; 1)
        and near(truth.distr_latency["50.0000"] * 1e6; p.pauses.p50_ns; 0; 1)
        and truth.collections.minor == minors and truth.collections.major == majors'
}

@test "what a layout has no place for is said on stderr" {
    embed embedder embedder.c
    OWN_CLOCK=1 "$GCSTATS" -o report.json --layout olly-json ./embedder collect 2>errors
    check '.gc_time == null'
    grep -q 'Not observed: .* clock' errors
    "$GCSTATS" -o report.json --layout olly-json ./embedder collect 2>errors
    [[ ! -s errors ]]
}
