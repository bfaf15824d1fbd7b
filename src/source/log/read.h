// Reads saved logs and recordings.
#ifndef SOURCE_LOG_READ_H
#define SOURCE_LOG_READ_H

#include <sys/stat.h>

#include "source/log/window.h"
#include "source/source.h"

struct log_request {
    char *const *paths; // files or directories; "-" is stdin; NULL ends them
    bool follow;
    bool eager; // someone is watching the events go by, so a slow pipe is not to be waited out
    struct log_bound from, to;
    // Whether an output goes to that file.
    bool (*is_output)(struct log_request *request, const struct stat *file);
    // Fails if a run has outgrown what can be reported. Called often.
    void (*check_runs)(struct log_request *request, struct problem *problem);
};

bool read_logs(struct log_request *request, struct audience *audience, struct problem *problem);

#endif
