// What a live run and a log both call things.
#ifndef RUNTIMES_V8_NAMES_H
#define RUNTIMES_V8_NAMES_H

#define V8_RUNTIME "v8"
#define V8_SCAVENGE "scavenge"
#define V8_MINOR_MARK_SWEEP "minor mark-sweep"
#define V8_MARK_COMPACT "mark-compact"

// Short steps of marking on the program's own thread. V8 gives only their sum.
#define V8_COUNTER_INCREMENTAL_MARKING "incremental_marking_ns"

#endif
