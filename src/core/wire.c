#include "core/wire.h"

unsigned char *gcs_varint_encode(unsigned char *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *out++ = (unsigned char)(number | 0x80);
    *out++ = (unsigned char)number;
    return out;
}

const unsigned char *gcs_varint_decode(const unsigned char *at, const unsigned char *end,
                                       uint64_t *number) {
    *number = 0;
    for (unsigned shift = 0; at < end && shift < 64; shift += 7) {
        *number |= (uint64_t)(*at & 0x7f) << shift;
        if (*at++ < 0x80)
            return at;
    }
    return NULL;
}

static unsigned char *encode_text(unsigned char *out, struct gcs_text text) {
    size_t length = text.length < GCS_WIRE_TEXT_MAX ? text.length : GCS_WIRE_TEXT_MAX;
    out = gcs_varint_encode(out, length);
    if (length > 0)
        memcpy(out, text.bytes, length);
    return out + length;
}

size_t gcs_wire_encode(unsigned char out[GCS_WIRE_MAX], const struct gcs_event *event) {
    unsigned char *at = gcs_varint_encode(out, event->type);
    at = gcs_varint_encode(at, event->subject);
    at = gcs_varint_encode(at, event->flags);
    at = gcs_varint_encode(at, event->present);
    for (unsigned which = 0; event->present >> which; which++)
        if (gcs_event_has(event, which))
            at = gcs_varint_encode(at, (uint64_t)event->values[which]);
    at = encode_text(at, event->name);
    at = encode_text(at, event->cause);
    return (size_t)(at - out);
}

// `at` is NULL once anything was wrong.
struct wire_cursor {
    const unsigned char *at;
    const unsigned char *end;
};

static uint64_t decode_number(struct wire_cursor *cursor, uint64_t largest) {
    uint64_t number = 0;
    if (cursor->at)
        cursor->at = gcs_varint_decode(cursor->at, cursor->end, &number);
    if (number > largest)
        cursor->at = NULL;
    return cursor->at ? number : 0;
}

static struct gcs_text decode_text(struct wire_cursor *cursor) {
    size_t length = (size_t)decode_number(cursor, GCS_WIRE_TEXT_MAX);
    if (!cursor->at || length > (size_t)(cursor->end - cursor->at)) {
        cursor->at = NULL;
        return GCS_TEXT("");
    }
    struct gcs_text text = {(const char *)cursor->at, length};
    cursor->at += length;
    return text;
}

bool gcs_wire_decode(struct gcs_event *event, const unsigned char *bytes, size_t length) {
    struct wire_cursor cursor = {bytes, bytes + length};
    event->type = (uint8_t)decode_number(&cursor, GCS_EVENT_TYPE_COUNT - 1);
    event->subject = (uint8_t)decode_number(&cursor, UINT8_MAX);
    event->flags = (uint16_t)decode_number(&cursor, UINT16_MAX);
    event->present = (uint32_t)decode_number(&cursor, (1U << GCS_VALUE_COUNT) - 1);
    for (unsigned which = 0; event->present >> which; which++)
        if (gcs_event_has(event, which))
            event->values[which] = (int64_t)decode_number(&cursor, INT64_MAX);
    event->name = decode_text(&cursor);
    event->cause = decode_text(&cursor);
    return cursor.at == cursor.end;
}
