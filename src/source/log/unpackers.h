// The parts of `unpack` that need a library.
#ifndef SOURCE_LOG_UNPACKERS_H
#define SOURCE_LOG_UNPACKERS_H

#include "source/log/unpack.h"

// libarchive brings a dozen libraries with it, and linking them would slow down every start of
// gcstats. NULL on failure.
void *load_unpacker(const char *name, struct problem *problem);

// `cause` is NULL for a file that ends too soon.
bool fail_as_damaged(const char *cause, struct problem *problem);

bool unpack_gzip(const struct log_file *file, struct unpacked *unpacked, struct problem *problem);
bool unpack_with_libarchive(const struct log_file *file, enum packing packing,
                            struct unpacked *unpacked, struct problem *problem);

#endif
