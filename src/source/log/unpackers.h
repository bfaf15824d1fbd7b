// The ways of unpacking that need a library, and what they share.
#ifndef SOURCE_LOG_UNPACKERS_H
#define SOURCE_LOG_UNPACKERS_H

#include "source/log/file.h"

enum packing { PACKING_NONE, PACKING_UTF16, PACKING_GZIP, PACKING_COMPRESSED, PACKING_ARCHIVE };

// Takes what comes out. Each function returns false to stop, having failed by itself.
struct unpacked {
    bool (*add)(struct unpacked *unpacked, struct gcs_text bytes);
    // What was added is a whole file. `member` is its name in an archive, and otherwise NULL.
    bool (*end)(struct unpacked *unpacked, const char *member);
};

// libarchive brings a dozen libraries with it, and linking them would slow down every start of
// gcstats. NULL on failure.
void *load_unpacker(const char *name, struct problem *problem);

// `cause` is NULL for a file that ends too soon.
bool fail_as_damaged(const char *cause, struct problem *problem);

bool unpack_gzip(const struct log_file *file, struct unpacked *unpacked, struct problem *problem);
bool unpack_with_libarchive(const struct log_file *file, enum packing packing,
                            struct unpacked *unpacked, struct problem *problem);

#endif
