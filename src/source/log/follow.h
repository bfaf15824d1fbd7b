// Reads a log as it grows, and goes on to the next file when it is rotated.
#ifndef SOURCE_LOG_FOLLOW_H
#define SOURCE_LOG_FOLLOW_H

#include "source/log/reader.h"
#include "source/log/waiting.h"

// From the start of the file until the user stops it.
bool follow(const struct log_file *file, struct reader *reader, struct waiting *waiting);

// When it was last written, in nanoseconds.
int64_t modified_at(const struct stat *status);

#endif
