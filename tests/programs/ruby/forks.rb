# frozen_string_literal: true

# Usage: forks.rb fork|exit!|daemon
require_relative 'truth'

def work_as_child(inherited)
  Truth.churn(50_000)
  GC.disable
  Truth.write(Truth.since(inherited), 'child.json')
end

Truth.churn
GC.start
Truth.finish
inherited = Truth.figures
GC.enable
if ARGV[0] == 'daemon'
  Process.daemon(true, true)
  work_as_child(inherited)
else
  child = fork do
    work_as_child(inherited)
    exit! 0 if ARGV[0] == 'exit!'
  end
  GC.disable
  Process.wait(child)
end
