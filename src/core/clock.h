// The clocks, in nanoseconds. Each gives -1 if the system cannot read it.
#ifndef GCS_CLOCK_H
#define GCS_CLOCK_H

#include <stdint.h>
#include <time.h>

#define GCS_MICROSECOND INT64_C(1000)
#define GCS_MILLISECOND INT64_C(1000000)
#define GCS_SECOND INT64_C(1000000000)

static inline int64_t gcs_nanoseconds(struct timespec time) {
    return time.tv_sec * GCS_SECOND + time.tv_nsec;
}

static inline int64_t gcs_clock(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? gcs_nanoseconds(now) : -1;
}

static inline int64_t gcs_now(void) { return gcs_clock(CLOCK_MONOTONIC); }
static inline int64_t gcs_unix_now(void) { return gcs_clock(CLOCK_REALTIME); }
static inline int64_t gcs_process_cpu(void) { return gcs_clock(CLOCK_PROCESS_CPUTIME_ID); }
static inline int64_t gcs_thread_cpu(void) { return gcs_clock(CLOCK_THREAD_CPUTIME_ID); }

#endif
