// The decoder of EventPipe traces, for saved files, pipes and sockets alike.
#ifndef RUNTIMES_DOTNET_TRACE_H
#define RUNTIMES_DOTNET_TRACE_H

#include "core/stream.h"
#include "system/problem.h"

// From a saved trace it also sends the pid and the first and last moments. Otherwise those are for
// the launcher to send.
struct trace *trace_new(struct gcs_stream *stream, bool is_saved, struct problem *problem);

void trace_feed(struct trace *trace, const char *begin, const char *end);

// Whether the runtime has closed the trace, so that nothing is missing from its end.
bool trace_has_ended(const struct trace *trace);

// Sends what it has held back, and frees it. The stream stays open.
void trace_finish(struct trace *trace);

#endif
