# For the tests of OCaml.

# use_ocaml VERSION: conda-forge's compilers do not know where they have been installed.
use_ocaml() {
    use_runtime "ocaml-$1"
    export OCAML_PREFIX=$RUNTIMES/ocaml-$1 OCAMLLIB=$RUNTIMES/ocaml-$1/lib/ocaml
    export CAML_LD_LIBRARY_PATH=$OCAMLLIB/stublibs
    unset OCAMLRUNPARAM CAMLRUNPARAM
}

# build_ocaml NAME COMPILER PROGRAM [FLAG...]: builds it once for this .bats file, and links it here.
build_ocaml() {
    local name=$1 compiler=$2 program=$3 folder=$BATS_FILE_TMPDIR/$1 archive=cma
    shift 3
    [[ $compiler == ocamlc ]] || archive=cmxa
    if [[ ! -e $folder/$name ]]; then
        mkdir -p "$folder"
        cp "$PROGRAMS"/ocaml/{work,"$program"}.ml "$folder"
        (cd "$folder" && "$compiler" -I +unix "unix.$archive" "$@" work.ml "$program.ml" -o "$name")
    fi
    ln -s "$folder/$name" .
}

# observe_with_truth COMMAND...: leaves in truth.json the figures that the runtime prints at exit.
observe_with_truth() {
    OCAMLRUNPARAM=${OCAMLRUNPARAM:+$OCAMLRUNPARAM,}v=0x400 observe "$@" 2>printed.txt || return
    jq -Rn '[inputs | capture("^(?<key>\\w+): (?<value>\\d+)$") | .value |= tonumber] | from_entries' \
        printed.txt >truth.json
}

# observe_flood COMMAND...: a gcstats built with ASan reads no faster than a flood is written, so
# there the program has to give way to it.
observe_flood() {
    local manners=()
    if grep -q __asan_init "$GCSTATS"; then
        taskset -cp "$(cut -d ' ' -f 39 /proc/self/stat)" "$BASHPID"
        manners=(nice -n 10)
    fi
    OCAMLRUNPARAM=s=4k observe_with_truth "${manners[@]}" "$@"
}

check_counts_against_ocaml() {
    check 'p.runtime == "ocaml" and p.complete and p.lost_events == 0'
    check 'minors == truth.minor_collections and majors == truth.major_collections'
    check 'p.collections.forced == truth.forced_major_collections'
    check 'p.bytes.promoted == 8 * truth.promoted_words'
    check_consistent
}

check_against_ocaml() {
    check_counts_against_ocaml
    check 'p.bytes.allocated == 8 * truth.allocated_words and p.accuracy["bytes.allocated"] == null'
    check 'p.bytes.allocated_minor == 8 * truth.minor_words'
    check 'p.bytes.allocated_major == 8 * truth.major_words'
}

# check_endings PROGRAM: every way to end leaves a report with all collections until then.
check_endings() {
    local ending status
    for ending in exit:3 raise:2 _exit:4 term:143 kill:137; do
        status=0
        observe "$1" churn counts "${ending%:*}" >truth.json || status=$?
        ((status == ${ending#*:}))
        check 'minors == truth.minors and majors == truth.majors'
        check 'p.bytes.promoted == truth.promoted and p.time.total.elapsed_ns > 0'
        check_consistent
        if ((status < 128)); then
            check 'p.complete and near(p.bytes.allocated; truth.allocated; 0.001)'
        else
            check '(p.complete | not) and p.accuracy["bytes.allocated"] == "lower-bound"'
            check 'p.bytes.allocated <= truth.allocated and p.bytes.allocated > truth.allocated - 3e6'
        fi
    done
}

# check_gc_time PROGRAM: with a minor heap that never fills, it times nearly all of its collector.
check_gc_time() {
    OCAMLRUNPARAM=s=4M,o=1000000 observe "$1" timed >truth.json
    check 'near(p.time.gc.elapsed_ns; truth.wall; 0.1) and near(p.time.gc.cpu_ns; truth.cpu; 0.1)'
}

# check_fork PROGRAM
check_fork() {
    observe "$1" churn fork >truth.json
    # shellcheck disable=SC2016 # this is jq's variable
    check '(.processes | length) == 2 and (truth.pid as $child | .processes[] | select(.pid == $child)
        | .complete and .accuracy["bytes.allocated"] == null
          and near(.bytes.allocated; truth.allocated; 0.001)
          and .collections.kinds[0].count == truth.minors)'
    check_consistent
}

# files_of PID: the events files that gcstats has named for that process.
files_of() {
    find /dev/shm /tmp -maxdepth 1 -name "gcstats-ocaml-*-$1.events"
}
