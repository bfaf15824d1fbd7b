# Every output at once, each in report.*.
EVERY_OUTPUT=(-v --all -o report.txt --json report.json --csv report.csv --trace report.trace
    --prometheus report.prom --record report.rec)

# check_outputs_agree [SUBCOMMAND] OPERAND...
check_outputs_agree() {
    local subcommand=run
    [[ $1 != read && $1 != attach ]] || { subcommand=$1 && shift; }
    "$GCSTATS" "$subcommand" "${EVERY_OUTPUT[@]}" "$@"
    python3 "$PROGRAMS/plain/check_outputs.py"
    "$GCSTATS" read -v --all -o replayed.txt --json replayed.json --csv replayed.csv \
        --trace replayed.trace report.rec
    local kind
    for kind in txt json csv trace; do
        diff "report.$kind" "replayed.$kind"
    done
}

# compile_with_core NAME: a test program that talks to the launcher as a probe does.
compile_with_core() {
    compile_c "$1" -I "$ROOT/src" "$PROGRAMS/plain/$1.c" \
        "$ROOT"/src/core/{channel,procfs,ring,stream,wire}.c -pthread
}
