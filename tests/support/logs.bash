# shellcheck shell=bash
# For the tests of `gcstats read`.

export AWKWARD=$FIXTURES/awkward

# read_log [OPTION...] FILE...: leaves report.json and report.txt.
read_log() {
    "$GCSTATS" read -o report.txt --json report.json "$@"
}

# figures FILE...: all that is reported of the logs, but for where they came from.
figures() {
    "$GCSTATS" read -q --json - "$@" | jq -S '.processes | map(del(.file))'
}

# reads_as CLEAN FILE...: the files give the figures of the clean log, which has some.
reads_as() {
    local clean=$1
    shift
    figures "$@" >awkward.json
    figures "$clean" </dev/null >clean.json
    jq -e '.[0].collections.count > 0' clean.json >/dev/null
    diff clean.json awkward.json
}

# refuses MESSAGE [OPTION...] FILE...
refuses() {
    local message=$1
    shift
    run -125 "$GCSTATS" read "$@"
    # shellcheck disable=SC2154 # run sets it
    [[ $output == *"$message"* ]]
}

# lines_of FILE FIRST LAST
lines_of() {
    sed -n "$2,$3p" "$1"
}
