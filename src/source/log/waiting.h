// Waits for a pipe or a growing file, and answers the user's signals meanwhile.
#ifndef SOURCE_LOG_WAITING_H
#define SOURCE_LOG_WAITING_H

#include "source/source.h"

enum wait_result { WAIT_READY, WAIT_TIMED_OUT, WAIT_REPORT_WANTED, WAIT_STOPPED };

// Set `audience`, and leave the rest zero.
struct waiting {
    struct audience *audience;
    bool listening, stopped;
    int signals;
};

// From now on Ctrl-C ends the waiting instead of gcstats.
void waiting_listen(struct waiting *waiting);

// Until `descriptor` is readable, for at most `patience` nanoseconds. It may be -1.
enum wait_result wait_for(struct waiting *waiting, int descriptor, int64_t patience);

void waiting_close(struct waiting *waiting);

#endif
