#!/usr/bin/env bats
load support/common
load support/outputs

allocate() {
    need chezscheme
    ALLOCATE=(chezscheme --script "$PROGRAMS/chez/allocate.ss")
}

@test "outputs: all agree for several processes, and a recording gives them back" {
    allocate
    need ruby
    check_outputs_agree sh -c "${ALLOCATE[*]} 100; ruby -e '300000.times { [1] * 9 }'"
}

@test "outputs: all agree for threads with nested phases" {
    use_runtime ocaml-5.3
    echo 'let churn () = for _ = 1 to 3000 do ignore (Sys.opaque_identity (List.init 1000 Fun.id)) done
          let () = let other = Domain.spawn churn in churn (); Domain.join other; Gc.full_major ()' >two.ml
    OCAMLLIB=$RUNTIMES/ocaml-5.3/lib/ocaml check_outputs_agree ocaml two.ml
    jq -e '[.traceEvents[] | select(.cat == "step") | .tid] | unique | length == 2' report.trace
}

@test "outputs: all agree for logs" {
    local log
    for log in "$FIXTURES"/awkward/jdk{17-g1-restart,25-zgc-generational,21-serial-no-decorators}.log; do
        check_outputs_agree read "$log"
    done
}

@test "outputs: a line for a collection marks what its log had rounded" {
    run -0 "$GCSTATS" read -q -v "$FIXTURES/go/go1.26.log"
    [[ ${lines[0]} == *" ~4.00 MiB ->      ~0 B" ]]
}

@test "outputs: names stay text in every one" {
    need promtool
    compile_with_core hostile_names
    check_outputs_agree ./hostile_names $'\xff\e[0m'
    check 'p.collections.causes["=1+1"] == 1 and p.collections.count == 6'
    promtool check metrics <report.prom
    run -1 grep -P '[\x00-\x09\x0b-\x1f]' report.{txt,json,csv,trace,prom}
    iconv -f UTF-8 -t UTF-8 report.{txt,json,csv,trace,prom} >/dev/null
    python3 -c 'import csv
assert not [cell for row in csv.reader(open("report.csv")) for cell in row if cell[:1] in ("=", "@")]'
}

@test "outputs: a full disk is reported for each, and the program runs to its end" {
    allocate
    local option
    for option in --csv --trace --prometheus --record; do
        rm -f finished
        run -125 "$GCSTATS" -q "$option" /dev/full sh -c "${ALLOCATE[*]} 20 && touch finished"
        [[ $output == *"No space left on device" && -e finished ]]
    done
}

@test "record: what was written before gcstats was killed can be read" {
    need chezscheme
    echo '(collect 0) (collect 0) (get-line (console-input-port))' >waiter.ss
    mkfifo input
    "$GCSTATS" -q --record run.rec --csv run.csv chezscheme --script waiter.ss <input 3>&- &
    exec 8>input
    # shellcheck disable=SC2016 # for eval
    wait_until eval '(($(grep -c "gen 0" run.csv) == 2))'
    kill -KILL $!
    exec 8>&-
    "$GCSTATS" read -o report.txt --json report.json run.rec
    check 'p.collections.count == 3 and (p.complete | not) and .exit == null'
    grep -q 'cut off' report.txt
}

@test "record: one that is cut anywhere is read, and a damaged or later one is refused" {
    local size length
    size=$(stat -c %s "$FIXTURES/recordings/version-1.rec")
    for ((length = 400; length < size; length += 211)); do
        head -c "$length" "$FIXTURES/recordings/version-1.rec" >cut.rec
        "$GCSTATS" read cut.rec | grep -q 'cut off'
    done
    { head -c 11 cut.rec && printf '\x02'; } >later.rec
    run -125 "$GCSTATS" read later.rec
    [[ $output == *later.rec*"later gcstats"* ]]
    { head -c 12 cut.rec && yes | head -c 4000; } >damaged.rec
    run -125 "$GCSTATS" read damaged.rec
    [[ $output == *damaged.rec*"damaged at byte"* ]]
}

@test "record: version 1 gives the report that was saved with it" {
    "$GCSTATS" read -q --json report.json "$FIXTURES/recordings/version-1.rec"
    cp "$FIXTURES/recordings/schema-1.json" truth.json
    # Keys may be added, and findings reworded.
    # shellcheck disable=SC2016 # jq's variables
    check '. as $now | all(truth | del(.processes[].findings) | paths(scalars);
        . as $path | ($now | getpath($path)) == (truth | getpath($path)))'
}

@test "record: a saved report of schema 1 can be compared" {
    "$GCSTATS" compare -q --json report.json "$FIXTURES"/recordings/{schema-1.json,version-1.rec}
    check '(.comparisons | length) > 5 and all(.comparisons[]; .ratio == 1)'
}

@test "outputs: a closed pipe is reported, ends a follow, and costs no other output" {
    local follow status
    mkfifo pipe
    for follow in --all --follow; do
        status=0
        # shellcheck disable=SC2094 # it is opened for reading only so that it can be for writing
        timeout 60 "$GCSTATS" read -v "$follow" --json report.json "$FIXTURES/go/go1.26.log" \
            4<>pipe >pipe 4<&- 2>errors || status=$?
        ((status == 125))
        grep -q 'cannot write to standard output: Broken pipe' errors
        check 'p.collections.count == 13'
        rm report.json
    done
}

@test "outputs: one that the program removes is put back, or else reported" {
    allocate
    observe --csv report.csv sh -c "${ALLOCATE[*]} 20; rm report.*"
    check "p.collections.count == $(wc -l <report.csv) - 1"
    grep -q 'bytes allocated' report.txt
    mkdir folder
    run -125 "$GCSTATS" -q --json folder/report.json rm -r folder
    [[ $output == "gcstats: cannot write to folder/report.json: No such file or directory" ]]
}

@test "outputs: commands are cut so that the text fits 80 columns, or its terminal" {
    allocate
    need script
    local command
    command="${ALLOCATE[*]} 20 $(seq -s ' ' 60)"
    observe sh -c "$command; $command"
    grep -qE '^ +[0-9]+ +chez .* chezscheme .*\.\.\.$' report.txt
    (($(wc -L <report.txt) == 80))
    TERM=dumb script -qec "stty cols 120; '$GCSTATS' sh -c '$command; $command'" screen </dev/null >wide
    (($(wc -L <wide) == 120))
}

@test "outputs: the text marks a rate of allocation that start-up inflates" {
    allocate
    observe "${ALLOCATE[@]}" 0
    check 'p.time.init.cpu_ns > p.time.mut.cpu_ns'
    grep -q 'Alloc rate ≤' report.txt
}
