# frozen_string_literal: true

# Usage: churn.rb [ENDING]
require_relative 'truth'

Truth.churn
GC.start
GC.disable
# This comes after the last collection.
100_000.times { Object.new }
Truth.finish

case ARGV[0]
when 'exit' then exit 3
when 'exit!' then exit! 4
when 'abort' then abort
when 'raise' then raise 'on purpose'
when 'exec' then exec 'true'
when 'TERM', 'KILL'
  Process.kill(ARGV[0], Process.pid)
  sleep
end
