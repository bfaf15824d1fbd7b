// Opens what a log may be packed in: compression, an archive, or UTF-16.
#ifndef SOURCE_LOG_UNPACK_H
#define SOURCE_LOG_UNPACK_H

#include "source/log/unpackers.h"

// This many bytes from the start of a file are enough to tell.
enum { PACKING_HEAD_SIZE = 512 };

enum packing packing_of(struct gcs_text head);

// A fault in the file itself is left in `problem`.
bool unpack(const struct log_file *file, enum packing packing, struct unpacked *unpacked,
            struct problem *problem);

#endif
