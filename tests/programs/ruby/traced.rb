# frozen_string_literal: true

# Prints every event that a TracePoint gets while the collector runs, and at the end.
require_relative 'truth'

events = Hash.new(0)
at_exit { p events }
TracePoint.new { |point| events[[point.event, point.method_id, point.lineno]] += 1 }.enable
Truth.churn(20_000)
GC.start
