# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

measure 301 true ::: "$GCSTATS" true
row "gcstats true" "true, $(calculate '%.2f ms' '1000 * a')" \
    "$(calculate '+%.2f ms' '1000 * (b - a)')" "+5 ms"

# shellcheck disable=SC2016 # for the inner shell
loop='i=0; while [ $i -lt 1000 ]; do /bin/true; i=$((i + 1)); done'
measure 11 sh -c "$loop" ::: "$GCSTATS" sh -c "$loop"
row "each exec of a process with no collector" "alone, $(calculate '%.2f ms' a)" \
    "$(calculate '+%.3f ms' 'a * (r - 1)')" "+0.15 ms"
