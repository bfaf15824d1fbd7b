# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

if have racket raco; then
    overhead "racket: raco expand of racket/list" 21 \
        raco expand "$(racket -e '(display (collection-file-path "list.rkt" "racket"))')"
fi
if have chez chezscheme; then
    worst_case "chez: a loop that only allocates" 11 chezscheme --script "$PROGRAMS/chez/churn.ss"
fi
