# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"
# shellcheck source=../../tests/support/go.bash
source "$ROOT/tests/support/go.bash"

PATH=$RUNTIMES/go-1.26/bin:$PATH
if have go gofmt; then
    go_offline "$PWD/settings"
    work=(gofmt -l "$(go env GOROOT)/src/net")
    overhead "go: gofmt of the net packages" 21 "${work[@]}"
    instead_of GODEBUG=gctrace=1 21 GODEBUG=gctrace=1 "${work[@]}" ::: "${work[@]}"
fi

# The cycles of a real log, over and over with new numbers and times.
log=$CACHE/gctrace.log
[[ -e $log ]] || awk '{ cycles[NR] = substr($0, index($0, "s ")) }
    END { for (i = 1; i <= 400000; i++) printf "gc %d @%.3f%s\n", i, i / 20, cycles[i % NR + 1] }' \
    "$ROOT/tests/fixtures/go/go1.26.log" >"$log"
measure 5 grep -c clock "$log" ::: "$GCSTATS" read "$log"
row "read: Go gctrace, a cycle on each line" "grep -c, $(calculate '%.3g s' a)" \
    "$(calculate '%.0f MB/s' "$(stat -c %s "$log") / 1e6 / b")" "500 MB/s"
