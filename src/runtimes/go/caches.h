// Each of Go's processors allocates from spans of its own, and adds a span to the runtime's total
// only on giving it back. In a small program that is most of what it allocates.
#ifndef RUNTIMES_GO_CACHES_H
#define RUNTIMES_GO_CACHES_H

#include "runtimes/go/remote.h"

// The bytes allocated from the spans that are held now, or GCS_UNKNOWN if their layout is not
// known.
int64_t go_cached_allocation(const struct go_remote *remote);

#endif
