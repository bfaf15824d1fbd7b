# frozen_string_literal: true

# Ruby's own figures, and some work for its collector.
module Truth
  module_function

  def churn(count = 100_000)
    kept = []
    count.times do |i|
      text = 'x' * (i % 300)
      kept << text if (i % 20).zero?
    end
  end

  def bytes(key)
    return GC.stat(key) * 40 unless GC.respond_to?(:stat_heap)

    GC.stat_heap.values.sum { |pool| pool[:slot_size] * pool[key] }
  end

  def figures
    { collections: GC.count, majors: GC.stat(:major_gc_count), gc_ns: GC.total_time,
      compactions: GC.stat(:compact_count), objects: GC.stat(:total_allocated_objects),
      allocated: bytes(:total_allocated_objects), freed: bytes(:total_freed_objects) }
  end

  def since(earlier)
    figures.to_h { |key, value| [key, value - earlier[key]] }
  end

  # Loading the json library would be most of the work of a test.
  def write(values, path = 'truth.json')
    members = values.merge(pid: Process.pid, version: RUBY_VERSION)
    File.write(path, "{#{members.map { |key, value| "\"#{key}\": #{value.inspect}" }.join(',')}}")
  end

  # Nothing is collected after this.
  def finish(more = {})
    GC.disable
    write(figures.merge(more))
  end
end
