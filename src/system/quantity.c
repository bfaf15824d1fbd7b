#include "system/quantity.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "core/text.h"

static const struct {
    enum gcs_unit unit;
    const char *suffix;
    double scale;
} suffixes[] = {
    {GCS_NANOSECONDS, "ns", 1},
    {GCS_NANOSECONDS, "us", 1e3},
    {GCS_NANOSECONDS, "\xc2\xb5s", 1e3},
    {GCS_NANOSECONDS, "ms", 1e6},
    {GCS_NANOSECONDS, "s", 1e9},
    {GCS_NANOSECONDS, "m", 60e9},
    {GCS_NANOSECONDS, "min", 60e9},
    {GCS_NANOSECONDS, "h", 3600e9},
    {GCS_BYTES, "B", 1},
    {GCS_BYTES, "kB", 1e3},
    {GCS_BYTES, "MB", 1e6},
    {GCS_BYTES, "GB", 1e9},
    {GCS_BYTES, "TB", 1e12},
    {GCS_BYTES, "KiB", 0x1p10},
    {GCS_BYTES, "MiB", 0x1p20},
    {GCS_BYTES, "GiB", 0x1p30},
    {GCS_BYTES, "TiB", 0x1p40},
    {GCS_SHARE, "%", 0.01},
};

static const char *const examples[] = {
    [GCS_BYTES] = "a size, such as 500MB or 2GiB",
    [GCS_NANOSECONDS] = "a time, such as 10ms or 2s",
    [GCS_NUMBER] = "a number",
    [GCS_SHARE] = "a share, such as 5% or 0.05",
    [GCS_BYTES_PER_SECOND] = "a rate, such as 500MB/s",
};

// 0 for a suffix that the unit does not have.
static double scale_of(const char *suffix, enum gcs_unit unit) {
    size_t length = strlen(suffix);
    if (unit == GCS_BYTES_PER_SECOND) {
        unit = GCS_BYTES;
        length -= length > 2 && strcmp(suffix + length - 2, "/s") == 0 ? 2 : 0;
    }
    for (size_t i = 0; i < GCS_COUNT_OF(suffixes); i++)
        if (suffixes[i].unit == unit && strlen(suffixes[i].suffix) == length &&
            strncasecmp(suffixes[i].suffix, suffix, length) == 0)
            return suffixes[i].scale;
    return 0;
}

static bool parse_scaled(const char *text, enum gcs_unit unit, double bare_scale, double *value,
                         struct problem *problem) {
    text += strspn(text, " ");
    char *suffix = NULL;
    double number = strtod(text, &suffix);
    size_t length = (size_t)(suffix - text);
    suffix += strspn(suffix, " ");
    double scale = *suffix ? scale_of(suffix, unit) : bare_scale;
    *value = number * scale;
    bool is_decimal = length > 0 && strspn(text, "0123456789.e") >= length;
    return (is_decimal && scale > 0 && *value < 9e18) ||
           fail(problem, "'%s' is not %s", text, examples[unit]);
}

bool parse_quantity(const char *text, enum gcs_unit unit, double *value, struct problem *problem) {
    return parse_scaled(text, unit, 1, value, problem);
}

bool parse_duration(const char *text, int64_t *nanoseconds, struct problem *problem) {
    double value = 0;
    if (!parse_scaled(text, GCS_NANOSECONDS, 1e9, &value, problem))
        return false;
    *nanoseconds = (int64_t)(value + 0.5);
    return true;
}

bool parse_whole(const char *text, int64_t least, int64_t most, int64_t *value,
                 struct problem *problem) {
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return (end != text && !*end && errno == 0 && *value >= least && *value <= most) ||
           fail(problem, "'%s' is not a whole number from %" PRId64 " to %" PRId64, text, least,
                most);
}
