# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"
# shellcheck source=../logs.sh
source "$ROOT/bench/logs.sh"

# speed_row WHAT LOG
speed_row() {
    local megabytes=$(($(stat -c %s "$2") / MB))
    measure 7 grep -c ' ' "$2" ::: "$GCSTATS" read "$2"
    row "read: $1, $megabytes MB" "grep -c, $(calculate '%.0f MB/s' "$megabytes / a")" \
        "$(calculate '%.0f MB/s' "$megabytes / b")" "500 MB/s"
}

# Ten runs in one file. Each is told from the others by its pid, so that none is taken for a copy.
ten_runs() {
    local pid
    for pid in {10..19}; do
        sed "s/\]\[info\]/][$pid][1][info]/" "$1"
    done
}

have "read: JVM logs" javac || exit 0
make_g1_log
measure 7 grep -c Pause "$CACHE/g1.log" ::: "$GCSTATS" read "$CACHE/g1.log"
ratio_row "read: 100 MB of G1 -Xlog:gc*" "grep -c Pause" "1 x"

head -c 50000 "$CACHE/g1.log" >small.log
measure 31 grep -c Pause small.log ::: "$GCSTATS" read small.log
row "read: 50 KB of it" "grep, $(calculate '%.1f ms' '1000 * a')" "$(calculate '%.1f ms' '1000 * b')" "5 ms"

ten_runs "$CACHE/g1.log" >large.log
head -c "$(($(stat -c %s large.log) / 10))" large.log >tenth.log
measure 3 "$GCSTATS" read tenth.log ::: "$GCSTATS" read large.log
ratio_row "read: 1 GB of it" "a tenth" "10 x"
"$GCSTATS" -q --json memory.json "$GCSTATS" read -q large.log
row "read: 1 GB of it, peak memory" "" "$(jq '.max_rss / 1e6 | round' memory.json) MB" "32 MB"
rm large.log tenth.log

fill java dense.log $((20 * MB)) -XX:+UseSerialGC -Xlog:gc:file=dense.log::filecount=0
speed_row "-Xlog:gc, a pause a line" "$CACHE/dense.log"

if have "read: JDK 8 logs" "$RUNTIMES/jdk-8/bin/java"; then
    details=(-XX:+PrintGCDetails -XX:+PrintGCDateStamps)
    fill "$RUNTIMES/jdk-8/bin/java" serial-8.log $((10 * MB)) -XX:+UseSerialGC "${details[@]}" -Xloggc:serial-8.log
    speed_row "JDK 8, a pause a line" "$CACHE/serial-8.log"
    fill "$RUNTIMES/jdk-8/bin/java" g1-8.log $((10 * MB)) -XX:+UseG1GC "${details[@]}" -Xloggc:g1-8.log
    speed_row "JDK 8, G1" "$CACHE/g1-8.log"
fi

if have "read: Racket logs" racket; then
    [[ -e $CACHE/racket.log ]] ||
        PLTSTDERR=debug@GC racket -e "(for ([i 150000]) (collect-garbage 'minor))" 2>"$CACHE/racket.log"
    speed_row "Racket debug@GC" "$CACHE/racket.log"
fi
