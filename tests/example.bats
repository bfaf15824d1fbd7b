# The example collector really collects, and every line of the layouts comes from its events.

load support/common

TREES=$BUILD/examples/binary-trees

@test "the report has the allocation that the program counted, from every kind of collection" {
    run -0 observe "$TREES" -t 3 -n 64 -s 12
    read -r cells _ _ size _ _ _ collections _ <<<"$output"
    check "p | .counters.chunks_allocated == $cells and .bytes.allocated == $cells * $size
        and .collections.count == $collections"
    check 'p | .complete and (.threads | length) == 3 and .collections.forced == 6
        and all(.collections.kinds[]; .count > 0 and .bytes > 0) and (.collections.kinds | length) == 3
        and all(.counters[]; . > 0) and .time.mut.cpu_ns > 0 and .time.exit.elapsed_ns > 0'
    check 'p.collections.compactions == kind("mark-compact").count'
    check_consistent
}

@test "what is left at the end is just the long-lived tree" {
    observe "$TREES" -n 16 10
    check 'p | .bytes.allocated - .bytes.collected == 2047 * .bytes.allocated / .counters.chunks_allocated'
}

@test "trees survive any size of heap, with hash-consing or without" {
    for sharing in "" -s; do
        for sizes in "1 40" "1 64" "3 50" "16 80" "64 4096"; do
            read -r nursery old <<<"$sizes"
            run -0 "$TREES" -n "$nursery" -o "$old" ${sharing:+"$sharing"} 8
            [[ $output == "16623 cells "* ]]
        done
    done
}

@test "a heap that is too small is an error, and the report still comes" {
    run -1 observe "$TREES" -n 16 -o 64 12
    [[ $output == *"do not fit"* ]]
    check 'p | .complete and .collections.count > 0'
}

@test "no line of the racket, mlton and idris layouts is left unmeasured" {
    for layout in racket mlton idris; do
        "$TREES" -n 64 -s -r "$layout" 12 2>own.txt
        "$GCSTATS" -o launcher.txt --layout "$layout" "$TREES" -n 64 -s 12
        for report in own.txt launcher.txt; do
            grep -q 'allocated' "$report"
            # MLton has no rate for a row that took under a millisecond.
            run -1 grep -E ' -($|[^-])' <(cut -f 1-4 "$report")
        done
    done
}

@test "the library and the launcher print a gc-hook line for each collection" {
    "$GCSTATS" -o launcher.txt --layout gc-hook "$TREES" -n 64 -v 10 >out.txt 2>own.txt
    read -r _ _ _ _ _ _ _ collections _ <out.txt
    [[ $(grep -cE '^\[[0-9]{10}\.[0-9]{6}: *[0-9]+\] (minor gc|MAJOR GC) ' own.txt) == "$collections" ]]
    diff <(cut -d : -f 2- own.txt) <(cut -d : -f 2- launcher.txt)
}

@test "compiled out, it does the same work and keeps the count" {
    diff <("$TREES" -t 2 -n 64 10) <("$TREES-disabled" -t 2 -n 64 10)
}
