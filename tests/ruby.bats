#!/usr/bin/env bats
# shellcheck disable=SC2016 # the dollars and backquotes are jq's and Ruby's
load support/common

setup() {
    need ruby
    cd "$BATS_TEST_TMPDIR" || return
    cp "$PROGRAMS"/ruby/*.rb .
    # RubyGems is most of a short run.
    export RUBYOPT=--disable-gems
}

# on_each_ruby COMMAND...: with the system's Ruby first on the PATH, and then with each newer one.
on_each_ruby() {
    local folder
    for folder in '' ruby-3.4 ruby-4.0; do
        [[ -z $folder ]] || use_runtime "$folder"
        echo "on ${folder:-ruby}: $*"
        rm -f ./*.json
        "$@"
    done
}

# script CODE: observes it, with truth.rb loaded.
script() {
    observe ruby -r ./truth -e "$1"
}

check_counts() {
    check 'p.runtime == "ruby" and p.collections.count == truth.collections'
    check 'majors == truth.majors and minors == truth.collections - truth.majors'
    check_consistent
}

check_against_ruby() {
    check_counts
    check 'near(p.bytes.allocated; truth.allocated; 0.01)'
    check 'near(p.time.gc.cpu_ns; truth.gc_ns; 0.02)'
}

figures_are_rubys_own() {
    RUBYOPT='' observe ruby churn.rb
    check_against_ruby
    check 'p.complete and p.version == truth.version and p.time.init.cpu_ns > 0'
    check 'near(p.bytes.collected; truth.freed; 0.001)'
    check 'near(p.counters.objects_allocated; truth.objects; 0.001)'
    check 'p.pauses.count > p.collections.count and p.collections.forced == 1'
    check '[p.collections.causes[]] | add == truth.collections'
    check 'p.collections.causes | .["force,method"] == 1 and .newobj > 0'
    check 'p.bytes | .max_live <= .max_heap and .max_heap < .peak_memory'
    check_matches_support_table
}

@test "ruby: the figures are the runtime's own, boot collections and lazy sweeping included" {
    on_each_ruby figures_are_rubys_own
}

report_is_whole() {
    local ending
    for ending in exit:3 'exit!:4' abort:1 raise:1 TERM:143 exec:0; do
        run -"${ending#*:}" observe ruby churn.rb "${ending%:*}"
        check_against_ruby
        check 'p.complete and p.accuracy["bytes.allocated"] == null'
    done
}

@test "ruby: the report is whole after exit, exit!, abort, an exception, SIGTERM and exec" {
    on_each_ruby report_is_whole
}

survives_kill() {
    run -137 observe ruby churn.rb KILL
    check_counts
    check 'near(p.time.gc.cpu_ns; truth.gc_ns; 0.02) and (p.complete | not)'
    check 'near(p.bytes.allocated; truth.allocated - 100000 * 40; 0.01)'
    check 'p.accuracy["bytes.allocated"] == "lower-bound"'
    local state
    for state in marking sweeping; do
        run -137 observe ruby killed_midway.rb "$state"
        check "truth.state == \"$state\" and p.collections.count == truth.collections"
    done
}

@test "ruby: after kill -9 every collection is there, even one still marking or sweeping" {
    on_each_ruby survives_kill
}

failed_exec_is_no_end() {
    run -137 script 'exec "/nonexistent/program" rescue Process.kill("KILL", $$)'
    check 'p.complete | not'
}

@test "ruby: an exec that fails is not taken for the end" {
    on_each_ruby failed_exec_is_no_end
}

idle_collector() {
    script 'GC.disable; 5000.times { Object.new }; Truth.finish'
    check 'p.collections.count == truth.collections and near(p.bytes.allocated; truth.allocated; 0.01)'
    observe sh -c 'ruby -e 1; true'
    check 'p.collections.count == 0 and p.pauses.count == 0 and p.bytes.allocated > 100000'
    check 'p.complete and p.time.gc.cpu_ns == 0'
}

@test "ruby: with no collection, behind a shell, there is a report with its allocation" {
    on_each_ruby idle_collector
}

whole_collections() {
    observe -v ruby -e '3.times { GC.start; sleep 0.001 }; GC.start(full_mark: false)'
    check 'p.pauses.count == 4 and p.collections.forced == 4'
    check 'p.collections.causes == {"force,method": 3, "method": 1}'
    script 'done = Ractor.new { 3.times { GC.start } }
        done.respond_to?(:value) ? done.value : done.take; Truth.finish'
    check 'p.pauses.count == truth.collections and majors == truth.collections'
}

@test "ruby: GC.start is one forced collection and one pause, in any Ractor" {
    on_each_ruby whole_collections
}

compactions() {
    script 'Truth.churn(20_000); 2.times { GC.compact }; GC.start; Truth.finish'
    check_against_ruby
    check 'p.collections.compactions == 2 and truth.compactions == 2'
}

@test "ruby: compactions are counted" {
    on_each_ruby compactions
}

live_data() {
    script 'kept = Array.new(100_000) { Object.new }; GC.start
        Truth.finish(live: Truth.bytes(:total_allocated_objects) - Truth.bytes(:total_freed_objects),
                     held: GC.stat(:heap_allocated_pages) * GC::INTERNAL_CONSTANTS[:HEAP_PAGE_SIZE])'
    check 'near(p.bytes.max_live; truth.live; 0.03) and near(p.bytes.peak_memory; truth.held; 0.03)'
}

@test "ruby: max live is what the program keeps, and peak memory its pages" {
    on_each_ruby live_data
}

@test "ruby: bytes are counted by size pool" {
    local folder
    for folder in ruby-3.4 ruby-4.0; do
        use_runtime "$folder"
        script '20_000.times { "x" * 500 }
            Truth.finish(large: GC.stat_heap.values.find { _1[:slot_size] == 640 }[:total_allocated_objects])'
        check 'near(p.counters.bytes_in_slots_of_640; truth.large * 640; 0.001) and truth.large >= 20000'
        check '([p.counters | to_entries[] | select(.key | startswith("bytes_in")).value] | add)
            == p.bytes.allocated'
    done
}

malloc_memory() {
    script '200.times { |i| "x" * 1_000_000; GC.start if i % 25 == 0 }'
    check 'near(p.bytes.malloc; 200e6; 0.05) and p.accuracy["bytes.malloc"] == "estimate"'
}

@test "ruby: malloc memory is an estimate of its own" {
    on_each_ruby malloc_memory
}

ractors() {
    observe ruby ractors.rb
    check_against_ruby
    check 'p.complete and p.accuracy["time.gc.cpu_ns"] == null'
}

@test "ruby: totals stay right with Ractors, and after they are freed" {
    on_each_ruby ractors
}

check_child() {
    check "$(<child.json)"' as $child | (.processes | length) == 2
        and (.processes[] | select(.pid == truth.pid) | .collections.count == truth.collections)
        and (.processes[] | select(.pid == $child.pid)
             | .complete and .collections.count == $child.collections and .time.init == null
               and near(.bytes.allocated; $child.allocated; 0.01)
               and near(.time.gc.cpu_ns; $child.gc_ns; 0.02))
        and all(.processes[]; .complete)'
}

forks() {
    local way
    for way in fork 'exit!' daemon; do
        # The pipe stays open until the daemon has ended.
        observe sh -c "ruby forks.rb $way | cat"
        check_child
    done
    script 'GC.disable; Process.wait(fork { 1000.times { Object.new }; exit! 0 })'
    check '(.processes | length) == 2 and all(.processes[]; .complete)'
    check '[.processes[].counters.objects_allocated] | min | near(.; 1000; 0.05)'
}

@test "ruby: a forked child or a daemon does not count its parent's work again" {
    on_each_ruby forks
}

other_programs() {
    script 'system "true"; `true`; system "/nonexistent"; Truth.finish'
    check 'p.complete and p.pid == truth.pid'
    script 'exec({ "WORD" => "given" }, "echo $WORD >word")'
    check 'p.complete'
    [[ $(<word) == given ]]
    script 'exec "echo $RUBYOPT >word"'
    check 'p.complete'
    [[ $(<word) == "$RUBYOPT" ]]
    script 'GC.start; exec "ruby", "churn.rb"'
    check '(.processes | length) == 2 and all(.processes[]; .pid == truth.pid and .complete)'
    check '[.processes[].collections.count] | max == truth.collections'
}

@test "ruby: children that run other programs are not Ruby, and exec of Ruby is a second run" {
    on_each_ruby other_programs
}

@test "ruby: bundle exec" {
    use_runtime ruby-3.4
    touch Gemfile
    RUBYOPT='' HOME=$PWD observe bundle exec ruby churn.rb
    check 'any(.processes[]; .collections.count == truth.collections
        and near(.bytes.allocated; truth.allocated; 0.01))'
}

other_clock_readers() {
    script 'GC::Profiler.enable
        20.times { Truth.churn(3000); Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) }
        GC.start; Truth.finish(profiled: GC::Profiler.raw_data.size)'
    check_counts
    # The profiler's last read in a collection ends it for us, some microseconds before Ruby's own.
    check 'truth.profiled > 0 and near(p.time.gc.cpu_ns; truth.gc_ns; 0.1)'
}

@test "ruby: GC::Profiler and the program's own use of the CPU clock change nothing" {
    on_each_ruby other_clock_readers
}

clock_turned_off() {
    script 'GC.measure_total_time = false; Truth.churn; Truth.finish'
    check_counts
    check 'near(p.bytes.allocated; truth.allocated; 0.01) and p.pauses.count > p.collections.count'
    check 'p.time.gc.cpu_ns > 2 * truth.gc_ns and p.accuracy["time.gc.cpu_ns"] == "lower-bound"'
}

@test "ruby: with GC.measure_total_time off, all is counted and all but one collection timed" {
    on_each_ruby clock_turned_off
}

hard_use() {
    script 'require "objspace"
        Array.new(3) { Thread.new { Fiber.new { Truth.churn(10_000) }.resume } }.each(&:join)
        ObjectSpace.trace_object_allocations { Truth.churn(10_000) }
        500.times { ObjectSpace.define_finalizer(Object.new, proc {}) }
        ObjectSpace.dump_all(output: File.open(File::NULL, "w"))
        GC.stress = 1; 20.times { Object.new }; GC.stress = false
        Truth.finish'
    check_against_ruby
}

@test "ruby: threads, fibers, finalizers, allocation tracing, heap dumps and GC.stress" {
    on_each_ruby hard_use
}

unseen() {
    check_invisible ruby traced.rb
    check_invisible ruby -e 'p $LOADED_FEATURES.size, Object.constants.size, Dir.children("/proc/self/fd")
        GC.start; warn "shown"; exit 5'
    check_invisible ruby -v
    check_invisible ruby -e 'syntax error('
}

@test "ruby: the program cannot tell, not even with a TracePoint" {
    on_each_ruby unseen
}

@test "ruby: an embedded interpreter is observed" {
    use_runtime ruby-3.4
    local libraries=$RUNTIMES/ruby-3.4/lib
    compile_c embedder "$PROGRAMS/ruby/embedder.c" -L"$libraries" -Wl,-rpath,"$libraries" -lruby
    observe ./embedder 'i = 0; "x" * 100 while (i += 1) < 100_000'
    check 'p.complete and p.collections.count > 0 and near(p.counters.bytes_in_slots_of_160; 16e6; 0.05)'
}
