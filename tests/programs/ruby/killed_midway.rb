# frozen_string_literal: true

# Usage: killed_midway.rb marking|sweeping
require_relative 'truth'

kept = Array.new(200_000) { [] }
200_000.times { Object.new }
GC.start
50_000.times { Object.new }
GC.start(immediate_mark: ARGV[0] != 'marking', immediate_sweep: false)
Truth.write({ collections: GC.count, state: GC.latest_gc_info(:state).to_s, kept: kept.size })
Process.kill('KILL', Process.pid)
