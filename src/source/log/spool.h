// A temporary file without a name, for what comes out of pipes and archives. Rotated logs can be
// put in order only where they can be read at any place.
#ifndef SOURCE_LOG_SPOOL_H
#define SOURCE_LOG_SPOOL_H

#include "core/stream.h"
#include "system/problem.h"

// All zeros is empty.
struct spool {
    bool open;
    int descriptor;
    int64_t length;
};

bool spool_add(struct spool *spool, struct gcs_text bytes, struct problem *problem);
void spool_close(struct spool *spool);

#endif
