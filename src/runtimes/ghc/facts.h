// What the probe, the launcher and the log decoder all know of GHC.
#ifndef RUNTIMES_GHC_FACTS_H
#define RUNTIMES_GHC_FACTS_H

#include "core/stream.h"

// From the runtime's answer to +RTS --info. It survives stripping.
#define GHC_MARK "(\"GHC RTS\", \"YES\")"

#define GHC_SYNC_KIND "sync"
#define GHC_CONCURRENT_WORK "mark and sweep"

// A collection's kind is named after the oldest generation in it. The last name serves for more
// generations than anyone uses.
enum { GHC_KIND_COUNT = 9 };

static inline struct gcs_text ghc_kind_name(uint64_t generation) {
    static const char names[GHC_KIND_COUNT][8] = {"gen 0", "gen 1", "gen 2", "gen 3", "gen 4",
                                                  "gen 5", "gen 6", "gen 7", "gen 8+"};
    return generation < GHC_KIND_COUNT - 1 ? (struct gcs_text){names[generation], 5}
                                           : gcs_text_of(names[GHC_KIND_COUNT - 1]);
}

// The runtime gives the heap after a collection. What it held before is that of the last one and
// the allocation since.
static inline void ghc_set_heap(struct gcs_event *event, int64_t *last_heap, int64_t allocated,
                                int64_t after) {
    gcs_event_set_heap(event, last_heap,
                       *last_heap < 0 ? GCS_UNKNOWN : gcs_add(*last_heap, allocated), after);
    gcs_event_set(event, GCS_ALLOCATED, allocated);
}

// The runtime sizes pinned and non-moving data by the block, and allocation by the object.
static inline void ghc_send_heap_accuracy(struct gcs_stream *stream) {
    gcs_send_accuracy(stream, GCS_BYTES_COLLECTED, GCS_ESTIMATE);
    gcs_send_accuracy(stream, GCS_BYTES_MAX_HEAP, GCS_ESTIMATE);
}

#endif
