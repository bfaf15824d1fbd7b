// Finds the logs in the files, folders, pipes and archives that the user named.
#ifndef SOURCE_LOG_GATHER_H
#define SOURCE_LOG_GATHER_H

#include "source/log/reader.h"
#include "source/log/spool.h"
#include "source/log/waiting.h"

// Set `reader` and `waiting`, and leave the rest zero.
struct gathering {
    struct reader *reader;
    struct waiting *waiting;

    struct log_file *files;
    size_t count, capacity;
    size_t seen; // logs or not
    struct spool spool;
    bool streamed; // the only log was too long or too slow to keep, and has gone to the reader
    char *streamed_name;
};

bool gather(struct gathering *gathering, const char *path);

// After the last path. Leaves only logs, each with its format unless it is to be followed and has
// shown none yet.
bool gathering_settle(struct gathering *gathering);

// Whether the file is a copy in the spool.
bool is_spooled(const struct gathering *gathering, const struct log_file *file);

void gathering_close(struct gathering *gathering);

#endif
