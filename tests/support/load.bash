# Checks of gcstats under load, which the quick tests run small and `make stress` at full size.

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    compile_with_core collector
}

# check_many_processes COUNT
check_many_processes() {
    # shellcheck disable=SC2016 # make's own
    printf 'all: $(shell seq %d) ;\n%%:\n\t@./collector 1 3\nMakefile: ;\n' "$1" >Makefile
    MAKEFLAGS='' observe make -s -j 8
    check "(.processes | length) == $1 and all(.processes[]; .complete and .collections.count == 3)"
    (($(wc -l <report.txt) < 60))
}

# check_at_once COUNT [DESCRIPTOR_LIMIT]
check_at_once() {
    mkfifo input
    local script="for i in \$(seq $1); do ./collector 1 5 linger <input & done; wait"
    (ulimit -n "${2:-1024}" && observe sh -c "$script" >log) 3>&- &
    exec 8<>input
    wait_until eval "((\$(wc -l <log) == $1))"
    exec 8>&-
    wait $!
    check "(.processes | length) == $1 and all(.processes[]; .complete and .collections.count == 5)"
}

# peak_memory_for COLLECTIONS: gcstats's own peak resident set, in kB.
peak_memory_for() {
    # shellcheck disable=SC2016 # for the inner shell
    observe sh -c './collector 1 "$0"; sleep 0.3; grep VmHWM /proc/$PPID/status' "$1" | tr -dc 0-9
    check "p.collections.count + p.lost_events == $1 and p.pauses.count == p.collections.count"
}
