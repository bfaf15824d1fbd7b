// Following one isolate: the heap of Node's main thread, or of a worker.
#ifndef RUNTIMES_V8_PROBE_ISOLATE_H
#define RUNTIMES_V8_PROBE_ISOLATE_H

#include "runtimes/v8/probe_api.h"

// Call this on the isolate's own thread, once for that thread. The heap need not exist yet.
void follow_isolate(struct v8_isolate *isolate);

// If Node has announced the end of this thread's isolate, it runs on after all.
void take_back_end_of_isolate(void);

// Call this as the process exits.
void send_exit_if_isolates_ended(void);

#endif
