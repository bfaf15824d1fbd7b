# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"
# shellcheck source=../logs.sh
source "$ROOT/bench/logs.sh"

# output_rows WHAT LOG ROUNDS: each output, with the text report, against the text report alone.
output_rows() {
    local what=$1 log=$2 rounds=$3 option
    for option in -o '-v -o' --json --csv --html --trace --prometheus --record; do
        # shellcheck disable=SC2086 # the option may be two words
        measure "$rounds" "$GCSTATS" read "$log" ::: "$GCSTATS" read $option written "$log"
        ratio_row "outputs: ${option% -o}, $what" "plain report" "5 x"
    done
}

# The worst case for an output: every line is a pause.
dense=$CACHE/million-pauses.log
[[ -e $dense ]] || {
    awk -v runs=1 -v pauses=1000000 -f "$PROGRAMS/html/many_pauses.awk" >dense.log
    mv dense.log "$dense"
}
head -n 500 "$dense" >small.log
output_rows "500 pauses" small.log 21
output_rows "100 MB of pauses" "$dense" 3
if have "outputs: 100 MB of G1 gc*" javac; then
    make_g1_log
    output_rows "100 MB of G1 gc*" "$CACHE/g1.log" 5
fi

"$GCSTATS" read -q --html million.html "$dense"
row "html: a million pauses, size" "" "$(($(stat -c %s million.html) / 1000)) kB" "5,000 kB"
if have "html: opening it" chromium && have "html: opening it" node; then
    touch empty.html
    visit=(node "$PROGRAMS/html/visit.js" opens)
    measure 3 "${visit[@]}" empty.html ::: "${visit[@]}" million.html
    row "html: a million pauses, opening it" "Chromium, beyond an empty page" \
        "$(calculate '%.2f s' 'b - a')" "2 s"
fi
