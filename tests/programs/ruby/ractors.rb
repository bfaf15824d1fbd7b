# frozen_string_literal: true

require_relative 'truth'

Warning[:experimental] = false
2.times do
  ractors = Array.new(2) { Ractor.new { Truth.churn(30_000) } }
  ractors.each { |ractor| ractor.respond_to?(:value) ? ractor.value : ractor.take }
  ractors.clear
  # Freeing a Ractor is what silences the GC hooks of Ruby 3.
  GC.start
end
Truth.churn(30_000)
Truth.finish
