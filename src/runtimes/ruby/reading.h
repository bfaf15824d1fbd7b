// What the probe tells the observer. A Ruby collection is spread over many pauses, and the process
// may be killed between any two, so the probe only reads counters and the observer joins them up.
//
// A reading is a GCS_EVENT_RAW whose subject is a ruby_moment, with these values:
//   TIME, CPU                           the clocks
//   SERIAL                              GC.count
//   ALLOCATED, COLLECTED                bytes of slots, since the process started or was forked
//   AMOUNT                              bytes of malloc memory, likewise
//   HEAP_AFTER, COMMITTED               bytes of slots in use, and of pages
//   LIVE_SLOTS_AFTER, FREE_SLOTS_AFTER
#ifndef RUNTIMES_RUBY_READING_H
#define RUNTIMES_RUBY_READING_H

#include "core/event.h"

enum ruby_moment {
    RUBY_PAUSE_BEGINS,
    // The collector goes to work, in what may be the pause of its last step.
    RUBY_STEP_BEGINS,
    // It may come more than once for one step. GCS_COMPACTED tells of a compaction just finished.
    RUBY_STEP_ENDS,
    // Once for each collection, early in it, with its flags, its cause and UNIX_TIME.
    RUBY_COLLECTION_FOUND,
    RUBY_SCRIPT_STARTS,
    RUBY_SCRIPT_ENDS,
    // The process is about to go without shutting Ruby down, and then that this failed.
    RUBY_LEAVES,
    RUBY_STAYS,
};

// Flags for what the collector is in the middle of.
enum { RUBY_MARKING = 1 << 14, RUBY_SWEEPING = 1 << 15 };

#endif
