// What the performance counters tell of the heap. They are brought up to date after each collection
// and now and then between, so every figure from them is an estimate or a bound.
#ifndef RUNTIMES_JVM_ATTACH_HEAP_H
#define RUNTIMES_JVM_ATTACH_HEAP_H

#include "core/stream.h"
#include "runtimes/jvm/vocabulary.h"

struct jvm_polled_heap {
    enum jvm_collector collector;
    // The places of counters.
    struct gcs_text eden, survivors[2], old, eden_capacity, capacities[2], buffer_words;
    // At the last poll.
    int64_t eden_used, eden_size, old_used;
    int64_t eden_at_start; // allocated before we came, and not yet left out
    int64_t usual_fill;    // of eden, between two collections
    int64_t peak;
};

void jvm_polled_heap_start(struct jvm_polled_heap *heap, struct gcs_stream *stream,
                           struct gcs_text counters, enum jvm_collector collector);

// Call it at each poll, with the collections since the last one, and the latest's cause if known.
void jvm_polled_heap_update(struct jvm_polled_heap *heap, struct gcs_stream *stream, int64_t young,
                            int64_t full, struct gcs_text cause);

// Adds the sizes after the latest collection.
void jvm_polled_heap_describe(const struct jvm_polled_heap *heap, struct gcs_event *collection,
                              enum jvm_kind kind);

void jvm_polled_heap_finish(struct jvm_polled_heap *heap, struct gcs_stream *stream);

#endif
