// What the probe gives, for Chez Scheme and for Racket alike.
#ifndef RUNTIMES_CHEZ_SUPPORT_H
#define RUNTIMES_CHEZ_SUPPORT_H

#define CHEZ_SUPPORT                                                                               \
    {                                                                                              \
        [GCS_BYTES_ALLOCATED] = GCS_EXACT, [GCS_BYTES_COLLECTED] = GCS_EXACT,                      \
        [GCS_BYTES_COPIED] = GCS_UPPER_BOUND, [GCS_BYTES_PROMOTED] = GCS_EXACT,                    \
        [GCS_BYTES_MAX_HEAP] = GCS_EXACT, [GCS_BYTES_MAX_LIVE] = GCS_EXACT,                        \
        [GCS_BYTES_MAX_SLOP] = GCS_EXACT, [GCS_BYTES_PEAK_MEMORY] = GCS_EXACT,                     \
        [GCS_COLLECTIONS_COUNT] = GCS_EXACT, [GCS_PAUSES_MAX] = GCS_EXACT,                         \
        [GCS_GC_CPU] = GCS_EXACT, [GCS_GC_ELAPSED] = GCS_EXACT, [GCS_INIT_ELAPSED] = GCS_EXACT,    \
        [GCS_EXIT_ELAPSED] = GCS_EXACT,                                                            \
    }

#define CHEZ_WHY_NO_ATTACH "its collector can only be wrapped while it boots"

#endif
