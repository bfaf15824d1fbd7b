#include "core/format.h"

#include <inttypes.h>
#include <stdio.h>

static const struct gcs_string not_measured = {"-"};

static struct gcs_string joined(const char *first, const char *second) {
    struct gcs_string result;
    snprintf(result.text, sizeof result.text, "%.40s%.20s", first, second);
    return result;
}

struct gcs_string gcs_format_whole(int64_t number) {
    if (number < 0)
        return not_measured;
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, number);
    struct gcs_string result = {""};
    char *out = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return result;
}

struct gcs_string gcs_format_fixed(double number, int decimals) {
    if (!(number >= 0))
        return not_measured;
    // printf would use the host program's decimal mark, so it is given whole numbers only.
    double scale = 1;
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    char digits[40];
    int length = snprintf(digits, sizeof digits, "%0*.0f", decimals + 1, number * scale);
    if (length >= (int)sizeof digits)
        return not_measured;
    struct gcs_string result;
    snprintf(result.text, sizeof result.text, "%.*s%s%.20s", length - decimals, digits,
             decimals > 0 ? "." : "", digits + length - decimals);
    return result;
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
    struct gcs_string result;
    snprintf(result.text, sizeof result.text, "%s%.56s", gcs_accuracy_mark(accuracy, style),
             number.text);
    return result;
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
