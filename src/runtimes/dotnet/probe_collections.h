// Makes collections out of what the profiler is told. The collector's locks keep the calls apart.
#ifndef RUNTIMES_DOTNET_PROBE_COLLECTIONS_H
#define RUNTIMES_DOTNET_PROBE_COLLECTIONS_H

#include <stdbool.h>

// The profiler is in place. The heap does not exist yet.
void collections_begin(void);

// The other reasons are a background collection's second pause, and a change in the number of
// heaps.
void collections_suspended(bool to_collect);
void collections_started(bool is_full, bool induced);
void collections_finished(void);
// This also follows suspensions that were not for the collector.
void collections_resumed(void);

// The process is about to end. Any thread may call this, and more than once.
void collections_end(void);

#endif
