# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

if have boehm guile; then
    work=(guile -c '(use-modules (system base compile))
        (compile-file (%search-load-path "ice-9/pretty-print.scm") #:output-file "out.go")')
    overhead "boehm: Guile compiles its pretty-printer" 21 "${work[@]}"
    measure 21 env GC_PRINT_STATS=1 GC_LOG_FILE=gc.log "${work[@]}" ::: env "$GCSTATS" "${work[@]}"
    ratio_row "boehm: the same" "GC_PRINT_STATS to a file" "1.00 x"
fi

# The collections of a real log, over and over with new numbers.
log=$CACHE/boehm.log
[[ -e $log ]] || awk -F '#[0-9]+' '{ before[NR] = $1; after[NR] = $2 }
    END { for (round = 0; round < 12000; round++) for (i = 1; i <= NR; i++) {
              number += before[i] ~ /Marking/
              print before[i] (after[i] == "" ? "" : "#" number after[i]) } }' \
    "$ROOT/tests/fixtures/boehm/full.log" >"$log"
measure 5 grep -c Complete "$log" ::: "$GCSTATS" read "$log"
row "read: Boehm GC_PRINT_STATS" "grep -c, $(calculate '%.3g s' a)" \
    "$(calculate '%.0f MB/s' "$(stat -c %s "$log") / 1e6 / b")" "500 MB/s"
