# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

if have boehm guile; then
    # A conservative collector's schedule turns on where things lie in memory, so that one process can
    # collect a tenth more or less with anything added to it. Several even that out.
    # shellcheck disable=SC2016 # for the inner shell
    work=(sh -c 'for module in pretty-print getopt-long ftw regex streams rdelim; do
        guile -c "(use-modules (system base compile))
            (compile-file (%search-load-path \"ice-9/$module.scm\") #:output-file \"out.go\")" || exit
    done')
    overhead "boehm: Guile compiles six of its modules" 7 "${work[@]}"
    instead_of GC_PRINT_STATS 7 GC_PRINT_STATS=1 GC_LOG_FILE=gc.log "${work[@]}" ::: "${work[@]}"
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
