// The thread's CPU clock, for a caller that reads it thousands of times a second.
#ifndef PRELOAD_THREAD_CLOCK_H
#define PRELOAD_THREAD_CLOCK_H

#include <stdint.h>

// Its reading at `now`, which is a fresh result of gcs_now.
int64_t thread_cpu_at(int64_t now);

#endif
