// Bytes that grow at the end. All zeros is empty; free `bytes` afterwards.
#ifndef SOURCE_LOG_BUFFER_H
#define SOURCE_LOG_BUFFER_H

#include "core/text.h"
#include "system/memory.h"

struct buffer {
    char *bytes;
    size_t length, capacity;
};

// Where the next `size` bytes may be written.
static inline char *buffer_room(struct buffer *buffer, size_t size) {
    while (buffer->length + size >= buffer->capacity)
        buffer->bytes = make_room(buffer->bytes, &buffer->capacity, buffer->length + size, 1);
    return buffer->bytes + buffer->length;
}

static inline void buffer_add(struct buffer *buffer, struct gcs_text text) {
    if (text.length == 0)
        return;
    memcpy(buffer_room(buffer, text.length), text.bytes, text.length);
    buffer->length += text.length;
}

static inline void buffer_drop_front(struct buffer *buffer, size_t size) {
    if (size == 0)
        return;
    buffer->length -= size;
    memmove(buffer->bytes, buffer->bytes + size, buffer->length);
}

static inline struct gcs_text buffer_text(const struct buffer *buffer) {
    return (struct gcs_text){buffer->bytes, buffer->length};
}

#endif
