// Opens what a log may be packed in: compression, an archive, or UTF-16.
#ifndef SOURCE_LOG_UNPACK_H
#define SOURCE_LOG_UNPACK_H

#include "source/log/file.h"

enum packing { PACKING_NONE, PACKING_UTF16, PACKING_GZIP, PACKING_COMPRESSED, PACKING_ARCHIVE };

// This many bytes from the start of a file are enough to tell.
enum { PACKING_HEAD_SIZE = 512 };

enum packing packing_of(struct gcs_text head);

// Takes what comes out. Each function returns false to stop, having failed by itself.
struct unpacked {
    bool (*add)(struct unpacked *unpacked, struct gcs_text bytes);
    // What was added is a whole file. `member` is its name in an archive, and otherwise NULL.
    bool (*end)(struct unpacked *unpacked, const char *member);
};

// A fault in the file itself is left in `problem`.
bool unpack(const struct log_file *file, enum packing packing, struct unpacked *unpacked,
            struct problem *problem);

#endif
