// Follows the collector, and sends a reading at each edge of its work.
#ifndef RUNTIMES_RUBY_PROBE_COLLECTOR_H
#define RUNTIMES_RUBY_PROBE_COLLECTOR_H

#include "runtimes/ruby/reading.h"

// Call it once, after heap_prepare.
void collector_watch(void);

// Sends a reading of a moment outside the collector, and the counters.
void collector_send_sample(enum ruby_moment moment);

#endif
