// A log that can be read at any place: a regular file, or a stretch of the spool.
#ifndef SOURCE_LOG_FILE_H
#define SOURCE_LOG_FILE_H

#include <unistd.h>

#include "runtimes/log_format.h"

enum { LOG_BLOCK_SIZE = 128 << 10 };

struct log_file {
    char *name;
    int descriptor;
    int64_t begin, end;
    bool named;                      // by the user, so that it must be a log
    const struct log_format *format; // once it is known
    bool has_no_clock;               // so that only its count of collections can place a line
};

// Reads up to `size` bytes at `offset`, but not past `end`.
static inline ssize_t log_file_read(const struct log_file *file, void *bytes, size_t size,
                                    int64_t offset, int64_t end) {
    return pread(file->descriptor, bytes, (size_t)gcs_min((int64_t)size, gcs_excess(end, offset)),
                 offset);
}

#endif
