# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

if have "mlton: binary trees" mlton; then
    mlton -output trees "$PROGRAMS/mlton/trees.sml"
    overhead "mlton: binary trees" 7 ./trees 18
    instead_of gc-messages 7 ./trees @MLton gc-messages gc-summary -- 18 ::: ./trees 18
    worst_case "mlton: binary trees in a tiny heap" 7 ./trees 6
fi

log=$CACHE/mlton.log
# The pauses of one run, over and over, numbered as if it had gone on.
[[ -s $log ]] ||
    awk '/Starting gc/ { started = 1 } started && /^\[GC:/ { lines[count++] = $0 }
         END { for (i = 0; i < 1300000; i++) {
                   line = lines[i % count]
                   number += line ~ /Starting gc/
                   shown = number < 1000 ? number : sprintf("%d,%03d", number / 1000, number % 1000)
                   sub(/#[0-9]+/, "#" shown, line)
                   print line
               } }' "$ROOT/tests/fixtures/mlton/both-fixed-heap.txt" >"$log"
measure 5 grep -c 'Finished gc' "$log" ::: "$GCSTATS" read "$log"
row "mlton: gc-messages" "grep -c, $(calculate '%.3g s' a)" \
    "$(calculate '%.0f MB/s' "$(stat -c %s "$log") / 1e6 / b")" "500 MB/s"
