// Reads saved logs and recordings.
#ifndef SOURCE_LOG_READ_H
#define SOURCE_LOG_READ_H

#include "source/source.h"
#include "system/problem.h"

struct log_request {
    char *const *paths; // files or directories; "-" is stdin; NULL ends them
};

bool read_logs(struct log_request *request, struct audience *audience, struct problem *problem);

#endif
