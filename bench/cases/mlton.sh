# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

if have "mlton: binary trees" mlton; then
    mlton -output trees "$PROGRAMS/mlton/trees.sml"
    for case in "18:deep ones" "6:a tiny heap"; do
        overhead "mlton: binary trees, ${case#*:}" 7 ./trees "${case%:*}"
        measure 7 ./trees "${case%:*}" ::: ./trees @MLton gc-messages gc-summary -- "${case%:*}"
        ratio_row "mlton: the same with gc-messages" alone ""
    done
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
