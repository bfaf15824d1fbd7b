#!/usr/bin/env bats
# Which setting is fastest depends on the machine, so that is left to the simulation in
# unit/tuning_test.c and to `make bench`. The goal here is memory, which the program controls,
# as it does the clock.
load support/common
load support/clock

# A Ruby program that does what its settings say. RUBY_GC_* variables other than the user's count.
write_program() {
    need ruby
    cat >program.rb <<RUBY
tuned = ENV.keys.grep(/^RUBY_GC_/).size > 1
abort 'the user lost a setting' unless ENV['RUBY_GC_OLDMALLOC_LIMIT_GROWTH_FACTOR'] == '1.3'
$1
RUBY
    export RUBY_GC_OLDMALLOC_LIMIT_GROWTH_FACTOR=1.3
}

tune() {
    by_file_clock "$GCSTATS" tune -o report.txt --json report.json "$@"
}

@test "tune: it confirms a winner, and the line that it prints can be pasted" {
    write_program "ballast = 'x' * 60_000_000 unless tuned; puts tuned, ARGV"
    run -0 tune --goal memory ruby --disable-gems program.rb "it's" 'a b'
    [[ $output == "gcstats: this will run the command many times"* ]]
    check '.conclusion == "winner" and (.best.env | length) > 0 and .best.args == []'
    check '.comparisons[] | select(.metric == "bytes.max_rss") | .verdict == "lower" and .high < 0.8'
    check '.trials[0].env == {} and .max_rss_cap > .trials[0].max_rss'
    grep -q 'max RSS capped at' report.txt
    [[ $(sh -c "$(tail -n 1 report.txt)") == $'true\nit\'s\na b' ]]
}

@test "tune: a candidate that fails is dropped, and never recommended" {
    write_program "ballast = 'x' * 60_000_000 unless tuned; exit !tuned"
    tune --goal memory ruby --disable-gems program.rb
    check '.best == {env: {}, args: []} and (.trials | length) > 3
        and all(.trials[1:][]; .outcome == "failed")'
    grep -q 'keep the default' report.txt
}

@test "tune: a candidate that hangs or passes the cap is ended, with its descendants" {
    write_program "exit unless tuned
        exit 1 if File.exist?('hog')
        role = File.exist?('hang') ? 'hog' : 'hang'
        fork do
            Process.setsid
            File.write(role, Process.pid)
            role == 'hog' ? (ballast = 'x' * 150_000_000) : File.write('clock', 'x')
            sleep
        end
        sleep"
    tune --goal memory --max-rss 100MB ruby --disable-gems program.rb
    check '[.trials[1, 2].outcome] == ["too-slow", "over-cap"] and .best.env == {}'
    has_ended "$(<hang)"
    has_ended "$(<hog)"
}

@test "tune: a program that hardly allocates keeps the default" {
    need ruby
    "$GCSTATS" tune -o report.txt --json report.json ruby --disable-gems -e 'sleep 0.1'
    check '.conclusion == "nothing-to-gain" and .best == {env: {}, args: []}'
    grep -q 'keep the default' report.txt
}

@test "tune: a runtime with no setting, or no runtime, gets a line that says so" {
    need chezscheme
    tune chezscheme --script "$PROGRAMS/chez/allocate.ss" 1
    [[ $(<report.txt) == "Chez Scheme has no heap setting"* ]]
    tune true
    check '.conclusion == "no-collector"'
}

@test "tune: a command that fails, or a bad option, stops it" {
    run -125 tune sh -c 'echo it broke; exit 2'
    [[ $output == *"it broke"*"failed with its own settings (exit 2)" ]]
    run -125 "$GCSTATS" tune --time 200ms sleep 600
    run -125 tune --goal glory true
    run -125 tune --max-rss 500 true
}

@test "tune: Ctrl-C prints what is known, and recommends nothing" {
    write_program "ballast = 'x' * 60_000_000 unless tuned
        File.write('runs', 'x', mode: 'a')
        sleep if File.size('runs') >= 4"
    by_file_clock exec env --default-signal=INT "$GCSTATS" tune -o report.txt --json report.json \
        --goal memory ruby --disable-gems program.rb 3>&- &
    wait_until grep -qs xxxx runs
    kill -INT $!
    wait $! || (($? == 130))
    check '.conclusion == "interrupted" and .best.env == {} and .trials[1].runs == 1'
    grep -q RUBY_GC_ report.txt
}

@test "tune: a candidate that dies behind a script that succeeds is dropped too" {
    write_program "Process.kill(:KILL, Process.pid) if tuned; ballast = 'x' * 60_000_000"
    tune --goal memory sh -c 'ruby --disable-gems program.rb; true'
    check '.best.env == {} and (.trials | length) > 3 and all(.trials[1:][]; .outcome == "failed")'
}
