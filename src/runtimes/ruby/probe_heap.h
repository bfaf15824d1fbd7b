// Reads the collector's counters. After heap_prepare nothing here allocates, raises or runs Ruby
// code, so it is safe inside a collection and hidden from the program's TracePoints.
#ifndef RUNTIMES_RUBY_PROBE_HEAP_H
#define RUNTIMES_RUBY_PROBE_HEAP_H

#include "core/stream.h"
#include "runtimes/ruby/reading.h"

// False if this Ruby's collector lacks the counters.
bool heap_prepare(void);

// Whether the size of every slot is known. If not, each counts as the smallest.
bool heap_knows_slot_sizes(void);

// Makes `reading` a reading of `moment`, but for its clocks.
void heap_read(struct gcs_event *reading, enum ruby_moment moment);

// Takes account of malloc memory, whose counter a collection is about to reset.
void heap_count_malloc(void);

// Whether a collection has started that heap_describe_collection has not described.
bool heap_has_new_collection(void);
void heap_describe_collection(struct gcs_event *reading);

// Sends the collections that came before heap_prepare.
void heap_send_missed_collections(struct gcs_stream *stream);

// Sends the counters, as of the last reading.
void heap_send_counters(struct gcs_stream *stream);

// Counts from here on: for the child of a fork.
void heap_restart_totals(void);
// Whether any object has been made since then.
bool heap_has_new_objects(void);

#endif
