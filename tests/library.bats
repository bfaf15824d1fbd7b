# libgcstats inside a running program, alone and under gcstats.

load support/common
load support/library

@test "under gcstats a program reports with no further code, even if it never closes" {
    embed embedder embedder.c
    for ending in close exit; do
        observe ./embedder collect mut collect begin-major collect end-major allocate "$ending"
        check 'p | .runtime == "embedder" and .version == "1.0" and .collector == "toy"
            and .complete and .accuracy == {} and .time.init.elapsed_ns > 0
            and .bytes.allocated == 4000000 and .bytes.max_stack == 512 and .bytes.max_live == 100
            and .counters == {cards_marked: 6, chunks_allocated: 4}
            and .collections.count == 4 and .pauses.count == 5'
        check 'kind("major").pauses == 2'
        check_consistent
    done
}

@test "a static executable reports too" {
    embed static embedder.c -static
    observe sh -c './static collect collect allocate; true'
    check 'p | .complete and .collections.count == 2 and .bytes.allocated == 3000000'
    observe ./static collect
    check 'p | .complete and .collections.count == 1 and .exit.code == 0'
}

@test "the program's own report agrees with the launcher's" {
    embed embedder embedder.c
    "$GCSTATS" -o launcher.txt --layout mlton ./embedder collect collect allocate mlton >own.txt
    diff <(grep -v '^total.* time' own.txt) <(grep -v '^total.* time' launcher.txt)
    grep -qx 'total bytes allocated: 3,000,000 bytes' own.txt
}

@test "a program is the same under gcstats" {
    check_invisible "$BUILD/examples/binary-trees" -t 2 -n 64 10
}

@test "kill -9 leaves the figures up to the last collection" {
    embed embedder embedder.c
    run -137 observe ./embedder mut collect collect collect allocate kill
    check 'p | (.complete | not) and .exit.signal == 9 and .collections.count == 3
        and .counters.cards_marked == 6 and .bytes.max_stack == 512
        and .bytes.allocated == 3000000 and .accuracy["bytes.allocated"] == "lower-bound"'
    check_consistent
}

@test "a run with no collection says so" {
    embed embedder embedder.c
    observe ./embedder mut allocate
    check 'p | .collections.count == 0 and .time.gc == {cpu_ns: 0, elapsed_ns: 0}
        and .bytes.allocated == 1000000'
}

@test "a forked child has figures of its own, and goes on with a collection that was under way" {
    embed embedder embedder.c
    observe ./embedder mut collect collect allocate begin-major \
        fork collect end-major exit end-major
    check '[.processes[] | [.complete, .collections.count, .pauses.count, .bytes.allocated,
                            .counters.cards_marked, .time.init != null, .version]]
        == [[true, 3, 4, 3000000, 4, true, "1.0"], [true, 2, 2, 1000000, 2, false, "1.0"]]'
    check_consistent

    ./embedder collect collect fork collect mlton exit mlton >own.txt
    [[ $(awk '/^minor/ { printf "%s ", $3 }' own.txt) == "1 2 " ]]
    [[ $(awk '/allocated/ { printf "%s ", $4 }' own.txt) == "1,000,000 2,000,000 " ]]
}

@test "a forked child is shown only if it records something" {
    embed embedder embedder.c
    observe ./embedder collect fork exit fork close exit fork allocate exit
    check '[.processes[] | [.collections.count, .bytes.allocated]] == [[1, 1000000], [0, 1000000]]'
}

@test "misuse reaches the launcher's report" {
    embed embedder embedder.c
    observe ./embedder end collect end
    check 'p | .collections.count == 1 and .counters.libgcstats_misuses == 2'
    grep -q 'had not begun' report.txt
}

@test "a replaced clock is never mixed with the launcher's" {
    embed embedder embedder.c
    OWN_CLOCK=1 observe ./embedder collect
    check 'p | (.observed | not) and (.not_observed_because | test("clock"))'
}

@test "exit in the middle of a call does not hang" {
    embed embedder embedder.c
    OWN_CLOCK=1 run -3 timeout 60 ./embedder collect exit-within
}

@test "threads add up, and the launcher finds the same union of their pauses" {
    embed threads threads.c -pthread
    observe ./threads >truth.json
    check 'truth | .count == 20000 and .allocated == 2000000 and .cards == 20000'
    check 'p | .complete and (.threads | length) == 20 and .collections.count == truth.count
        and all(.threads[]; .collections.count == 1000 and .bytes.allocated == 100000)
        and .time.gc == {cpu_ns: truth.gc_cpu_ns, elapsed_ns: truth.gc_ns}'
    check_consistent
}

@test "recording, merging and snapshots are clean under TSan" {
    cp "$BUILD"/drop-in/gcstats.c .
    compile_c tsan -g -fsanitize=thread -I"$ROOT/include" -I"$BUILD/drop-in" \
        "$PROGRAMS/library/threads.c" gcstats.c
    # An older TSan has no room for its shadow under the address randomisation of recent kernels.
    local layout=(setarch -R)
    "${layout[@]}" true || layout=()
    observe "${layout[@]}" ./tsan >truth.json
    check 'truth.count == 20000 and p.collections.count == 20000'
}

@test "recording takes no lock and allocates nothing, and no failed allocation is fatal" {
    embed frugal frugal.c -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=pthread_mutex_lock
    run -0 --separate-stderr ./frugal fail-each
    [[ $output =~ ^0\ while\ recording,\ [1-9][0-9]+\ in\ all$ ]]
    run -0 --separate-stderr observe ./frugal
    [[ $output == "0 while recording, "* ]]
    check 'p.collections.count == 1'
}

@test "the library calls nothing that exits, aborts or sets the locale" {
    nm -D --undefined-only "$BUILD/lib/libgcstats.so" >imports.txt
    grep -q ' clock_gettime' imports.txt
    run -1 grep -wE 'exit|_exit|_Exit|abort|__assert_fail|setlocale' imports.txt
}
