# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

if have boehm guile; then
    work=(guile -c '(use-modules (system base compile))
        (compile-file (%search-load-path "ice-9/pretty-print.scm") #:output-file "out.go")')
    overhead "boehm: Guile compiles its pretty-printer" 21 "${work[@]}"
    measure 21 env GC_PRINT_STATS=1 GC_LOG_FILE=gc.log "${work[@]}" ::: env "$GCSTATS" "${work[@]}"
    ratio_row "boehm: the same" "GC_PRINT_STATS to a file" "1.00 x"
fi
