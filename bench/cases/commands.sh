# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"
# shellcheck source=../../tests/support/go.bash
source "$ROOT/tests/support/go.bash"

# each_row WHAT BASELINE COUNT: the last measurement, shared among COUNT things.
each_row() {
    row "$1" "$2, $(calculate '%.2f ms' "1000 * a / $3")" "$(calculate '%.2f ms' "1000 * b / $3")" ""
}

if have "compare: each run" hyperfine; then
    for runs in 10 100; do
        measure 7 hyperfine -w 1 -r "$runs" true true ::: "$GCSTATS" compare -n "$runs" true true
        each_row "compare: each of $runs runs of true" hyperfine $((2 * (runs + 1)))
    done
fi

for pauses in 100000 1000000; do
    awk -v runs=1 -v "pauses=$pauses" -f "$PROGRAMS/html/many_pauses.awk" >pauses.log
    "$GCSTATS" read -q --record pauses.rec --json pauses.json pauses.log
    measure 5 "$GCSTATS" read pauses.log ::: "$GCSTATS" read pauses.rec
    ratio_row "read: a recording of $pauses pauses" "its log" ""
done
gzip -1 pauses.log
measure 3 gzip -dc pauses.log.gz ::: "$GCSTATS" read pauses.log.gz
ratio_row "read: its log, compressed" "gzip -dc" ""
measure 31 jq . pauses.json pauses.json ::: "$GCSTATS" compare pauses.json pauses.json
each_row "compare: two saved reports" jq 1

# attach_row WHAT COMMAND...: COMMAND prints a line when it is ready, and ends with its input.
attach_row() {
    local what=$1 seconds=2
    shift
    coproc attached { exec "$@" 2>&1; }
    read -r -u "${attached[0]}"
    # shellcheck disable=SC2154 # coproc sets it
    local pid=$attached_PID input=${attached[1]} baseline=(sleep "$seconds")
    [[ $what != JVM ]] || baseline=(jstat -gc "$pid" 1s $((seconds + 1)))
    measure 3 "${baseline[@]}" ::: "$GCSTATS" attach --duration "${seconds}s" "$pid"
    each_row "attach: each second with an idle $what" "${baseline[0]}" "$seconds"
    exec {input}>&-
    wait "$pid"
}

if have "attach: JVM" javac; then
    javac -d . "$PROGRAMS/jvm/Churn.java"
    attach_row JVM java Churn churn truth wait
fi

PATH=$RUNTIMES/go-1.26/bin:$PATH
if have "attach: Go" go; then
    go_offline "$PWD/settings"
    go build -C "$PROGRAMS/go" -buildvcs=false -o "$PWD/churn" .
    attach_row "Go program" ./churn -steps
fi
