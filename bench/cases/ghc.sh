# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

if have "ghc: ShellCheck" shellcheck; then
    work=(shellcheck --severity=error "$ROOT"/tests/{ghc,idris,racket}*.bats)
    overhead "ghc: ShellCheck on our test files" 7 "${work[@]}"
    instead_of "+RTS -S" 7 "${work[@]}" +RTS -S ::: "${work[@]}"
fi
if have ghc ghc; then
    ghc -v0 -O -rtsopts -outputdir objects -o churn "$PROGRAMS/ghc/Churn.hs"
    worst_case "ghc: a collection for every 16 KB" 11 ./churn +RTS -A16k -RTS

    log=$CACHE/ghc.log
    [[ -s $log ]] || {
        ./churn +RTS -A16k -Slines >output
        # The lines of one run, over and over, timed as if it had gone on.
        awk '/Gen:/ { lines[count++] = $0 }
             END { for (i = 0; i < 1300000; i++)
                       printf "%s%8.3f %8.3f%s\n", substr(lines[i % count], 1, 44), i / 500, i / 400,
                           substr(lines[i % count], 62) }' lines >"$log"
    }
    measure 5 grep -c Gen "$log" ::: "$GCSTATS" read "$log"
    row "ghc: +RTS -S lines" "grep -c, $(calculate '%.3g s' a)" \
        "$(calculate '%.0f MB/s' "$(stat -c %s "$log") / 1e6 / b")" "500 MB/s"
fi
