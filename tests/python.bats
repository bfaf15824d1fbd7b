#!/usr/bin/env bats
# shellcheck disable=SC2016 # the dollars are jq's
load support/common

setup() {
    need python3
    cd "$BATS_TEST_TMPDIR" || return
    cp "$PROGRAMS"/python/*.py .
    export PYTHONDONTWRITEBYTECODE=1
}

# on_each_python COMMAND...: with $python set to the system's, the PATH's and the newest.
on_each_python() {
    local own
    own=$(python3 -c 'import sys; print(sys.executable)')
    use_runtime python-3.14
    for python in $(realpath -eq /usr/bin/python3 "$own" "$(command -v python3)" | uniq); do
        echo "on $python: $*"
        rm -f ./*.json
        "$@"
    done
}

# script CODE: observes it, with gc and truth imported.
script() {
    observe "$python" -c "import gc, truth
$1"
}

check_against_python() {
    check 'p.runtime == "python" and [p.collections.kinds[].count] == truth.collections'
    check '[p.counters["objects_collected_in_gen_\(0, 1, 2)"]] == truth.collected'
    check 'p.counters.objects_collected == (truth.collected | add)'
    check_consistent
}

figures_are_pythons_own() {
    observe "$python" churn.py
    check_against_python
    check 'p.complete and p.version == truth.version and p.collections.forced == 1'
    check 'majors == truth.collections[2] and (p.bytes | keys) == ["max_rss"]'
    check 'any(p.notes[]; contains("Reference counting"))'
    observe "$python" timed.py
    check_against_python
    check 'near(p.time.gc.cpu_ns; truth.gc_ns; 0.1)'
    script 'truth.churn(); gc.collect()'
    check_matches_support_table
}

@test "python: the figures are the runtime's own, start-up collections included" {
    on_each_python figures_are_pythons_own
}

sleeping_finalizers() {
    script '
import time
class Sleeper:
    def __del__(self): time.sleep(0.003)
gc.collect(); gc.disable()
for _ in range(40):
    sleeper = Sleeper(); sleeper.cycle = sleeper; del sleeper
    gc.collect(0)'
    check 'kind("gen 0") | .elapsed_ns > 120e6 and .cpu_ns < 40e6'
}

@test "python: a pause that sleeps is elapsed time and not CPU time" {
    on_each_python sleeping_finalizers
}

endings() {
    local ending
    for ending in exit:3 _exit:4 raise:1; do
        run -"${ending#*:}" observe "$python" churn.py "${ending%:*}"
        check_against_python
        check 'p.complete'
    done
    for ending in SIGTERM:143 SIGKILL:137 exec:0; do
        run -"${ending#*:}" observe "$python" churn.py "${ending%:*}"
        check_against_python
    done
}

@test "python: every collection is there after exit, _exit, an exception, a signal and exec" {
    on_each_python endings
}

options() {
    local option
    for option in -I -S -E; do
        observe sh -c "$python $option -B -c 'import sys; sys.path.append(\".\"); import churn'; true"
        check_against_python
    done
}

@test "python: -I, -S and -E, behind a shell" {
    on_each_python options
}

collector_off() {
    script 'gc.disable(); before = truth.figures(); truth.churn(); truth.write(before)'
    check_against_python
    check 'p.complete and p.collections.forced == 0'
}

@test "python: with the collector off, there are just the collections of start-up" {
    on_each_python collector_off
}

tampering() {
    script '
import sys
gc.callbacks.clear(); truth.churn(10_000)
gc.callbacks = None; truth.churn(10_000)
del sys.modules["gc"]
import gc
assert gc.callbacks == []
gc.callbacks.clear(); truth.churn(10_000)
truth.finish()'
    check_against_python
}

@test "python: clearing or replacing gc.callbacks loses nothing" {
    on_each_python tampering
}

deep_recursion() {
    script '
import sys
def recurse(kept):
    kept += [{1}, {2}, {3}]
    recurse(kept)
gc.set_threshold(1); sys.setrecursionlimit(50)
try: recurse([])
except RecursionError: truth.finish()'
    check_against_python
}

@test "python: collections at the very limit of recursion are counted" {
    on_each_python deep_recursion
}

threads() {
    script '
import threading
threads = [threading.Thread(target=truth.churn) for _ in range(4)]
for thread in threads: thread.start()
for thread in threads: thread.join()
truth.finish()'
    check_against_python
}

@test "python: collections in every thread are counted" {
    on_each_python threads
}

workers() {
    local method
    for method in fork spawn; do
        observe "$python" workers.py "$method"
        check "$(jq -s . truth.json worker-?.json)"' as $all | .processes as $seen | all($all[]; . as $own
            | any($seen[]; .pid == $own.pid and .complete
                  and [.collections.kinds[].count] == $own.collections))'
    done
    observe "$python" -Sc 'import gc, os; gc.disable(); os.wait() if os.fork() else os._exit(0)'
    check '(.processes | length) == 2 and any(.processes[]; .complete and .collections.count == 0)'
}

@test "python: multiprocessing workers count their own work, and not their parent's" {
    on_each_python workers
}

other_programs() {
    script '
import os, subprocess
subprocess.run(["true"]); os.system("true")
try: subprocess.run(["/nonexistent"])
except OSError: pass
truth.finish()'
    check_against_python
}

@test "python: children that run other programs are not Python" {
    on_each_python other_programs
}

@test "python: each interpreter of a process is counted" {
    use_runtime python-3.14
    observe python3 subinterpreters.py
    check "$(jq -s 'map(.collections | add) | sort' truth.json worker-?.json)"' as $own
        | ([p.threads[].collections.count] | sort) == $own and p.collections.count == ($own | add)'
    check_consistent
}

unseen() {
    check_invisible "$python" inspects.py
    check_invisible "$python" -c 'import os, sys
print(sorted(sys.modules), os.listdir("/proc/self/fd"), len(object.__subclasses__()))
sys.exit("shown")'
}

@test "python: the program cannot tell, not by gc.callbacks or sys.modules" {
    on_each_python unseen
}
