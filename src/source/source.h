// What every source of events is given: a launched command, an attached process or a log.
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include "core/stream.h"

struct audience {
    struct gcs_sink *sink;
    // Call this before each wait, so that outputs can flush and refresh. It returns the most
    // nanoseconds that it would like to go until the next call.
    int64_t (*idle)(struct audience *audience);
    // The user has asked for the report so far.
    void (*report_now)(struct audience *audience);
    // It wants only the report, and so is in no hurry for single events.
    bool is_patient;
};

// The next multiple of `interval`. Waking up is most of what watching costs, so all that is
// periodic falls on the same moments.
static inline int64_t next_tick(int64_t now, int64_t interval) {
    return interval > 0 ? gcs_add(now - now % interval, interval) : now;
}

#endif
