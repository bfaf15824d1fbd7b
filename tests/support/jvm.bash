# shellcheck shell=bash
# For tests that run tests/programs/jvm/Churn.java.

# use_jdk VERSION: 17 is the system's own.
use_jdk() {
    if [[ $1 == 17 ]]; then
        PATH=$SYSTEM_PATH
        need java
    else
        use_runtime "jdk-$1"
    fi
}

compile_churn() {
    export SYSTEM_PATH=$PATH
    command -v javac >/dev/null || return 0
    javac -J-XX:TieredStopAtLevel=1 --release 8 -d "$BATS_FILE_TMPDIR/classes" \
        "$PROGRAMS/jvm/Churn.java"
}

enter_jvm_test() {
    use_jdk 17
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$BATS_FILE_TMPDIR/classes" classes
    # shellcheck disable=SC2034 # for the tests
    JAVA=(java -XX:TieredStopAtLevel=1 -Xms32m -Xmx32m -cp classes)
}

# start_waiting COMMAND...: runs it until Churn has printed its first truth, and sets `started`.
# Each `proceed` then lets it past one "wait".
start_waiting() {
    rm -f input truths
    mkfifo input
    "$@" <input >truths 3>&- &
    started=$!
    exec 4>input
    wait_until has_truths 1
}

proceed() {
    echo >&4
}

has_truths() {
    [[ -e truths ]] && (($(wc -l <truths) >= $1))
}

stop_waiting() {
    exec 4>&-
    [[ -z ${started:-} ]] || wait "$started" || true
}

# check_jvm EXPRESSION: `check`, where own(FIELD) adds up the beans that count collections.
check_jvm() {
    # shellcheck disable=SC2016 # these are jq's variables
    check 'def own($truth; field):
               [$truth.beans[] | select(.name | test("Pauses|Concurrent GC") | not) | field] | add;
           def own(field): own(truth; field);'"$1"
}

check_against_jvm() {
    check_jvm 'p.runtime == "jvm" and p.collections.count == own(.count)'
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
    check_consistent
}

# The pauses are those that own.log, from JDK 9 or later, gives a time for.
check_pauses_against_log() {
    local times
    times=$(sed -En 's/.*\) ([yYO]: )?Pause .* ([0-9.]+)ms$/\2/p' own.log | paste -s -d ,)
    # shellcheck disable=SC2016 # jq's variable
    check "[$times]"' as $ms
        | p.pauses.count == ($ms | length) and near(p.pauses.total_ns / 1e6; $ms | add; 1e-9)'
}

# The same run, read from own.log, has the same collections.
check_agrees_with_log() {
    "$GCSTATS" read -q --json log.json own.log
    local shape='.collections | {count, forced, causes}'
    check "(p | $shape) == $(jq -c ".processes[0] | $shape" log.json)"
}
