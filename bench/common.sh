# shellcheck shell=bash
# Sourced by each of cases/*.sh, which bench/run starts in an empty folder with ROOT and BUILD set.
# Inputs that are slow to make are kept in $CACHE.
set -euo pipefail

export GCSTATS=$BUILD/gcstats CACHE=$BUILD/bench-inputs PROGRAMS=$ROOT/tests/programs
export RUNTIMES=${GCSTATS_RUNTIMES:-$HOME/.cache/gcstats/runtimes}
mkdir -p "$CACHE"

# row WHAT BASELINE RESULT TARGET
row() {
    printf '| %-44s | %-30s | %-24s | %-12s |\n' "$@"
}

# have WHAT COMMAND: false, with a row that says so, if the command is missing.
have() {
    command -v "$2" >/dev/null || {
        row "$1" "" "skipped: no ${2##*/}" ""
        return 1
    }
}

# measure ROUNDS BASELINE... ::: CANDIDATE...: sets baseline_s, candidate_s and ratio.
measure() {
    local result
    result=$("$BUILD/bench/cpu_ratio" "$@")
    read -r baseline_s candidate_s ratio <<<"$result"
}

# calculate FORMAT EXPRESSION: arithmetic on a (the baseline's seconds), b and r (the ratio).
calculate() {
    awk -v a="$baseline_s" -v b="$candidate_s" -v r="$ratio" "BEGIN { printf \"$1\", $2 }"
}

# ratio_row WHAT BASELINE TARGET: the last measurement, as a ratio.
ratio_row() {
    row "$1" "$2, $(calculate '%.3g s' a)" "$(calculate '%.3f x' r)" "$3"
}

# overhead WHAT ROUNDS COMMAND...: the command under gcstats, which is counted too, against it alone.
overhead() {
    local what=$1 rounds=$2
    shift 2
    measure "$rounds" "$@" ::: "$GCSTATS" "$@"
    ratio_row "$what" alone "1.01 x"
}

# worst_case WHAT ROUNDS COMMAND...: the same for a program that does little but collect.
worst_case() {
    measure "$2" "${@:3}" ::: "$GCSTATS" "${@:3}"
    ratio_row "$1" alone ""
}

# instead_of LOG ROUNDS COMMAND... ::: COMMAND...: the second under gcstats, against the first, which
# writes the runtime's own log.
instead_of() {
    local log=$1 rounds=$2 words=() word
    # The first may start with variables, so both go through env.
    for word in "${@:3}"; do
        words+=("$word")
        [[ $word != ::: ]] || words+=(env "$GCSTATS")
    done
    measure "$rounds" env "${words[@]}"
    ratio_row "  the same" "$log" "1.00 x"
}
