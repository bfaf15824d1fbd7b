// Allocation for the gcstats command, which cannot go on without memory. The library, which must
// never exit, does not use this.
#ifndef SYSTEM_MEMORY_H
#define SYSTEM_MEMORY_H

#include <stddef.h>

// Returns `pointer`, unless it is NULL: then says so and ends gcstats with status 125.
__attribute__((returns_nonnull)) void *must_have(void *pointer);

// Zeroed.
__attribute__((returns_nonnull, malloc)) void *allocate(size_t count, size_t size);

// Returns `array` with room for element number `length`, doubling `*capacity` as needed.
__attribute__((returns_nonnull)) void *make_room(void *array, size_t *capacity, size_t length,
                                                 size_t size);

// A malloc'd string.
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format_text(const char *format, ...);

#endif
