# What must hold of ./churn, whether MLton compiled it or it is the stand-in.

# truth_from_summary FILE: the figures of the last gc-summary in it become truth.json.
truth_from_summary() {
    tr -d , <"$1" | awk '
        $1 ~ /^(copying|mark-compact|minor)$/ {
            row[$1] = sprintf("{\"ms\":%s,\"count\":%s,\"bytes\":%s}", $2, $3, $4)
        }
        /^(total|max|num|bytes) .*: / { split($0, part, ": "); split(part[2], word, " ")
                                        row[part[1]] = word[1] }
        END { for (name in row) printf "{\"%s\":%s}\n", name, row[name] }' | jq -s add >truth.json
}

check_counts_against_summary() {
    # shellcheck disable=SC2016
    check '[p.collections.kinds[] | [.name, .count, .bytes]]
        == [("copying", "mark-compact", "minor") as $name | [$name, truth[$name].count, truth[$name].bytes]]'
    check 'p.runtime == "mlton" and p.complete
        and p.bytes.allocated == truth["total bytes allocated"]
        and (p.bytes.max_live // 0) == truth["max bytes live"]
        and p.bytes.max_heap == truth["max heap size"]
        and p.bytes.max_stack == truth["max stack size"]
        and p.counters.cards_marked == truth["num cards marked"]
        and p.counters.bytes_scanned == truth["bytes scanned"]
        and p.counters.bytes_hash_consed == truth["bytes hash consed"]'
}

# The options make the real program use every kind of collection.
EVERY_KIND=(copy-generational-ratio 100 hash-cons 0.2)

check_own_figures() {
    observe ./churn @MLton "${EVERY_KIND[@]}" gc-summary-file summary.txt --
    truth_from_summary summary.txt
    check_counts_against_summary
    check 'near(p.time.gc.cpu_ns / 1e6; truth["total GC time"]; 0; 2)'
    check 'all(p.collections.kinds[]; .count > 0) and p.pauses.count > 10'
    check_consistent
    check_matches_support_table
    # Without a summary the runtime reads its clock less often, and does just the same.
    local pauses
    pauses=$(jq '.processes[0].pauses.count' report.json)
    observe sh -c "./churn @MLton ${EVERY_KIND[*]} --; true"
    check_counts_against_summary
    check "p.pauses.count == $pauses"
}

check_orderly_endings() {
    local ending
    for ending in exit:1 raise:1 idle:0; do
        run -"${ending#*:}" observe ./churn @MLton gc-summary-file summary.txt -- "${ending%:*}"
        truth_from_summary summary.txt
        check_counts_against_summary
    done
    check 'p.collections.count == 0 and p.bytes.allocated > 0 and p.bytes.max_live == null'
}

check_sudden_endings() {
    local ending
    for ending in posix-exit:3 term:143 kill:137 exec:0; do
        run -"${ending#*:}" observe ./churn "${ending%:*}"
        check 'p.collections.count == truth.collections and p.pauses.count > 10'
        check 'near(p.bytes.allocated; truth.allocated; 0.0001)'
        check 'p.accuracy["bytes.allocated"] == "lower-bound"'
        check_consistent
    done
    run -137 observe ./churn @MLton gc-summary -- kill
    check 'p.collections.count == truth.collections'
}

check_fork() {
    observe ./churn @MLton gc-summary-file summary.txt -- fork
    truth_from_summary summary.txt
    # shellcheck disable=SC2016
    check '(.processes | sort_by(.bytes.allocated)) as [$child, $parent]
        | $parent.bytes.allocated == truth["total bytes allocated"]
          and $child.collections.count > 0 and $child.bytes.allocated < $parent.bytes.allocated / 4'
}

check_untimed_pauses() {
    ./churn @MLton gc-summary-file summary.txt -- untimed
    truth_from_summary summary.txt
    observe ./churn untimed
    check_counts_against_summary
    check 'p.accuracy["time.gc.cpu_ns"] == "lower-bound"'
}

check_unseen() {
    check_invisible ./churn descriptor 'two words' @MLton --
    check_invisible ./churn @MLton stop -- @MLton gc-summary --
    check 'p.collections.count > 0'
    check_invisible ./churn @MLton gc-summary
    # The program turns messages on by itself.
    observe ./churn messages 2>messages.txt
    diff <(./churn messages 2>&1 | grep -F 'Starting gc') <(grep -F 'Starting gc' messages.txt)
    grep -qF 'Starting gc' messages.txt
    observe ./churn @MLton gc-summary -- 2>summary.txt
    truth_from_summary summary.txt
    check_counts_against_summary
}

check_static() {
    check_invisible ./static one 'two words'
    ./static @MLton gc-summary-file summary.txt -- one 'two words'
    truth_from_summary summary.txt
    check_counts_against_summary
    check 'p.pauses.p50_ns == null and p.time.gc.cpu_ns != null and p.time.gc.elapsed_ns == null'

    observe ./static @MLton gc-summary -- fork 2>summary.txt
    [[ $(grep -c '^GC type' summary.txt) == 2 ]]
    truth_from_summary summary.txt
    check_counts_against_summary

    observe ./static @MLton gc-summary-file own.txt -- 2>stderr.txt
    [[ ! -s stderr.txt ]]
    truth_from_summary own.txt
    check_counts_against_summary
}

check_static_killed() {
    "$GCSTATS" -o report.txt --json report.json ./static wait 3>&- &
    local launcher=$!
    wait_until test -s truth.json
    # The report so far shows that a sample has been taken since.
    kill -USR1 "$launcher"
    wait_until test -s report.txt
    kill -KILL "$(pgrep -x -P "$launcher" static)"
    wait "$launcher" || [[ $? == 137 ]]
    check 'p.collections.count == truth.collections and p.bytes.allocated == truth.allocated'
    check '(p.complete | not) and p.accuracy["collections.count"] == "lower-bound"'
}

has_reported_mlton() {
    kill -USR1 "$1" && grep -qs mlton report.txt
}

check_static_behind_script() {
    "$GCSTATS" -o report.txt --json report.json sh -c './static wait & echo $! >pid; wait' 3>&- &
    local launcher=$!
    wait_until test -s truth.json -a -s pid
    wait_until has_reported_mlton "$launcher"
    kill -KILL "$(<pid)"
    wait "$launcher"
    check 'p.collections.count == truth.collections and p.bytes.allocated == truth.allocated'
    check 'p.accuracy["collections.count"] == "lower-bound" and p.time.gc.cpu_ns == null'
}

# check_stopped PROGRAM
check_stopped() {
    check_invisible "$1" descriptor @MLton gc-summary --
    check 'p.runtime == "mlton" and p.observed == false and p.collections.count == null'
    grep -q 'option stop' report.txt
}
