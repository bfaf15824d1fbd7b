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
};

#endif
