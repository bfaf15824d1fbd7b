#include "runtimes/jvm/counters.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/clock.h"
#include "core/event.h"

struct header {
    char magic[4];
    uint8_t is_little_endian, major_version, minor_version, is_ready;
    uint32_t used, overflow;
    int64_t changed_at;
    uint32_t first_entry, entry_count;
};

struct entry {
    uint32_t length, name_offset, vector_length;
    uint8_t type, flags, units, variability;
    uint32_t value_offset;
};

_Static_assert(sizeof(struct header) == JVM_COUNTERS_HEADER_SIZE, "this is HotSpot's layout");

static bool read_header(struct gcs_text counters, struct header *header) {
    if (counters.length < sizeof *header)
        return false;
    memcpy(header, counters.bytes, sizeof *header);
    return memcmp(header->magic, "\xca\xfe\xc0\xc0", sizeof header->magic) == 0 &&
           header->major_version == 2 &&
           header->is_little_endian == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
}

size_t jvm_counters_size(struct gcs_text header) {
    struct header fields;
    return read_header(header, &fields) ? fields.used : 0;
}

static struct gcs_text find_named(struct gcs_text counters, struct gcs_text name) {
    struct header header;
    struct entry entry;
    if (!read_header(counters, &header))
        return GCS_TEXT("");
    for (size_t at = header.first_entry; at + sizeof entry <= counters.length; at += entry.length) {
        const char *start = counters.bytes + at;
        memcpy(&entry, start, sizeof entry);
        if (entry.length < sizeof entry || entry.length > counters.length - at ||
            entry.name_offset > entry.value_offset || entry.value_offset > entry.length)
            break;
        struct gcs_text found =
            gcs_text_between(start + entry.name_offset, start + entry.value_offset);
        if (gcs_text_equal(jvm_counter_text(found), name))
            return gcs_text_between(start + entry.value_offset, start + entry.length);
    }
    return GCS_TEXT("");
}

struct gcs_text jvm_counter_find(struct gcs_text counters, const char *name_format, ...) {
    char name[64];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    return find_named(counters, gcs_text_of(name));
}

int64_t jvm_counter_number(struct gcs_text place) {
    int64_t number = GCS_UNKNOWN;
    if (place.length >= sizeof number)
        memcpy(&number, place.bytes, sizeof number);
    return gcs_max(number, GCS_UNKNOWN);
}

struct gcs_text jvm_counter_text(struct gcs_text place) {
    return (struct gcs_text){place.bytes, place.length ? strnlen(place.bytes, place.length) : 0};
}

struct jvm_collector_counters jvm_collector_counters(struct gcs_text counters, int number) {
    return (struct jvm_collector_counters){
        .invocations = jvm_counter_find(counters, "sun.gc.collector.%d.invocations", number),
        .time = jvm_counter_find(counters, "sun.gc.collector.%d.time", number),
        .last_entry = jvm_counter_find(counters, "sun.gc.collector.%d.lastEntryTime", number),
        .last_exit = jvm_counter_find(counters, "sun.gc.collector.%d.lastExitTime", number),
    };
}

int64_t jvm_ticks_to_time(int64_t ticks, struct gcs_text frequency) {
    int64_t per_second = jvm_counter_number(frequency);
    int64_t time;
    if (ticks < 0 || per_second <= 0 || per_second > GCS_SECOND ||
        __builtin_mul_overflow(ticks, GCS_SECOND / per_second, &time))
        return GCS_UNKNOWN;
    return time;
}
