#include "core/format.h"

#include <float.h>
#include <limits.h>

static const struct gcs_string not_measured = {"-"};

// printf is not used here: it would take the host program's decimal mark, and most of the time of
// -v.
static struct gcs_string joined(const char *first, const char *second) {
    struct gcs_string result;
    size_t length = 0;
    for (; *first && length + 1 < sizeof result.text; first++)
        result.text[length++] = *first;
    for (; *second && length + 1 < sizeof result.text; second++)
        result.text[length++] = *second;
    result.text[length] = '\0';
    return result;
}

// At least `least` digits, with `mark` before each of the last `marks` groups of `group` of them.
static struct gcs_string digits_of(uint64_t number, int least, char mark, int group, int marks) {
    char text[sizeof(struct gcs_string)];
    char *first = text + sizeof text - 1;
    *first = '\0';
    for (int count = 0, next_mark = group; number > 0 || count < least; count++, number /= 10) {
        if (count == next_mark && marks-- > 0) {
            *--first = mark;
            next_mark += group;
        }
        *--first = (char)('0' + number % 10);
    }
    return joined(first, "");
}

struct gcs_string gcs_format_whole(int64_t number) {
    return number < 0 ? not_measured : digits_of((uint64_t)number, 1, ',', 3, INT_MAX);
}

struct gcs_string gcs_format_fixed(double number, int decimals) {
    if (number > DBL_MAX)
        return joined("inf", "");
    double scale = 1;
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    double scaled = number * scale;
    if (!(scaled >= 0 && scaled < 1.8e19))
        return not_measured;
    // A tie goes to the even digit, as in printf.
    uint64_t whole = (uint64_t)scaled;
    double rest = scaled - (double)whole;
    whole += rest > 0.5 || (rest == 0.5 && whole % 2);
    return digits_of(whole, decimals + 1, '.', decimals, decimals > 0);
}

static struct gcs_string three_digits(double number, const char *unit) {
    int decimals = number < 9.995 ? 2 : number < 99.95 ? 1 : 0;
    return joined(gcs_format_fixed(number, decimals).text, unit);
}

struct gcs_string gcs_format_size(int64_t bytes) {
    static const char *const units[] = {" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    if (bytes < 1000)
        return bytes < 0 ? not_measured : joined(gcs_format_whole(bytes).text, " B");
    double size = (double)bytes / 1024;
    size_t unit = 0;
    for (; size >= 999.5; unit++)
        size /= 1024;
    return three_digits(size, units[unit]);
}

struct gcs_string gcs_format_share(double share) {
    return share < 0 ? not_measured : joined(gcs_format_fixed(100 * share, 1).text, "%");
}

struct gcs_string gcs_format_duration(int64_t nanoseconds, struct gcs_style style) {
    double time = (double)nanoseconds;
    if (nanoseconds <= 0)
        return nanoseconds < 0 ? not_measured : joined("0", " s");
    if (nanoseconds < 1000)
        return joined(gcs_format_whole(nanoseconds).text, " ns");
    if (time < 999.5e3)
        return three_digits(time / 1e3, style.unicode ? " \xc2\xb5s" : " us");
    if (time < 999.5e6)
        return three_digits(time / 1e6, " ms");
    if (time < 999.5e9)
        return three_digits(time / 1e9, " s");
    return time < 7200e9 ? three_digits(time / 60e9, " min") : three_digits(time / 3600e9, " h");
}

struct gcs_string gcs_format_unit(double number, enum gcs_unit unit, struct gcs_style style) {
    if (!(number >= 0))
        return not_measured;
    int64_t whole = number < 9e18 ? (int64_t)(number + 0.5) : INT64_MAX;
    switch (unit) {
    case GCS_BYTES:
        return gcs_format_size(whole);
    case GCS_NANOSECONDS:
        return gcs_format_duration(whole, style);
    case GCS_SHARE:
        return gcs_format_share(number);
    case GCS_BYTES_PER_SECOND:
        return joined(gcs_format_size(whole).text, "/s");
    default:
        return gcs_format_whole(whole);
    }
}

const char *gcs_accuracy_mark(enum gcs_accuracy accuracy, struct gcs_style style) {
    switch (accuracy) {
    case GCS_LOWER_BOUND:
        return style.unicode ? "\xe2\x89\xa5" : ">=";
    case GCS_UPPER_BOUND:
        return style.unicode ? "\xe2\x89\xa4" : "<=";
    case GCS_ESTIMATE:
    case GCS_COARSE:
        return "~";
    default:
        return "";
    }
}

struct gcs_string gcs_format_marked(struct gcs_string number, enum gcs_accuracy accuracy,
                                    struct gcs_style style) {
    if (strcmp(number.text, not_measured.text) == 0)
        return number;
    return joined(gcs_accuracy_mark(accuracy, style), number.text);
}

struct gcs_string gcs_format_field(const struct gcs_figures *figures, enum gcs_field field,
                                   struct gcs_style style) {
    return gcs_format_marked(
        gcs_format_unit(gcs_real(figures, field), gcs_fields[field].unit, style),
        figures->accuracy[field], style);
}

const char *gcs_bar(double height, struct gcs_style style) {
    static const char *const blocks[] = {"\xe2\x96\x81", "\xe2\x96\x82", "\xe2\x96\x83",
                                         "\xe2\x96\x84", "\xe2\x96\x85", "\xe2\x96\x86",
                                         "\xe2\x96\x87", "\xe2\x96\x88"};
    static const char *const letters[] = {"_", ".", ",", "-", "=", "o", "O", "#"};
    return (style.unicode ? blocks : letters)[(int)(7 * height)];
}
