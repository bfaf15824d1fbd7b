// An event as bytes, for the shared ring and for recordings.
//
// In order: type, subject, flags, the mask of present values, each present value, then name and
// cause as a length and bytes. Every number is an unsigned LEB128.
#ifndef GCS_WIRE_H
#define GCS_WIRE_H

#include "core/event.h"

// A recording starts with this, then its version in one byte.
#define GCS_RECORDING_MAGIC "\x89gcstats\r\n\x1a"

enum {
    GCS_RECORDING_VERSION = 1,
    GCS_VARINT_MAX = 10,
    GCS_WIRE_TEXT_MAX = 1024, // a longer name or cause is cut
    GCS_WIRE_MAX = (GCS_VALUE_COUNT + 6) * GCS_VARINT_MAX + 2 * GCS_WIRE_TEXT_MAX,
};

// Returns the end of what it wrote.
unsigned char *gcs_varint_encode(unsigned char *out, uint64_t number);
// Returns the end of what it read, or NULL if the number is cut off or too long.
const unsigned char *gcs_varint_decode(const unsigned char *at, const unsigned char *end,
                                       uint64_t *number);

// Returns the length written.
size_t gcs_wire_encode(unsigned char out[GCS_WIRE_MAX], const struct gcs_event *event);

// Safe on any bytes: false unless they are exactly one event. Its texts point into `bytes`.
bool gcs_wire_decode(struct gcs_event *event, const unsigned char *bytes, size_t length);

#endif
