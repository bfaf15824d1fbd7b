#include "runtimes/scan.h"

static int64_t two_digits(const char *at) { return (at[0] - '0') * 10 + (at[1] - '0'); }

// Where the unit of the number at `at` begins, after at most one space.
static const char *unit_of(const char *at) {
    while (scan_is_digit(*at) || ((*at == '.' || *at == ',') && scan_is_digit(at[1])))
        at++;
    return at + (*at == ' ');
}

int64_t scan_size(const char *at) {
    if (!at)
        return GCS_UNKNOWN;
    const char *unit = at;
    int64_t kilobytes = scan_take_count(&unit, SCAN_KIB);
    if (*unit == 'K')
        return kilobytes;
    switch (*unit_of(unit)) {
    case 'K':
    case 'k':
        return scan_scaled(at, SCAN_KIB);
    case 'M':
        return scan_scaled(at, SCAN_MIB);
    case 'G':
        return scan_scaled(at, SCAN_GIB);
    case 'T':
        return scan_multiply(scan_scaled(at, SCAN_GIB), SCAN_KIB);
    default:
        return scan_scaled(at, 1);
    }
}

int64_t scan_duration(const char *at) {
    if (!at)
        return GCS_UNKNOWN;
    const char *unit = at;
    int64_t seconds = scan_take_scaled(&unit, GCS_SECOND);
    switch (unit[*unit == ' ']) {
    case 'n':
        return scan_scaled(at, 1);
    case 'u':
        return scan_scaled(at, GCS_MICROSECOND);
    case 'm':
        return scan_scaled(at, GCS_MILLISECOND);
    default:
        return seconds;
    }
}

int64_t scan_grouped(const char *at) { return at ? scan_take_grouped(&at, 1) : GCS_UNKNOWN; }

// timegm takes a lock and is too slow for every line. Years here start in March, so that a leap
// day comes last.
static int64_t days_since_1970(int64_t year, int64_t month, int64_t day) {
    enum { DAYS_BEFORE_1970 = 719468 };
    year -= month <= 2;
    int64_t day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - DAYS_BEFORE_1970;
}

static int64_t minutes_east(const char *zone) {
    if ((*zone != '+' && *zone != '-') || !scan_is_digit(zone[1]) || !scan_is_digit(zone[2]))
        return 0;
    const char *rest = zone + 3 + (zone[3] == ':');
    int64_t minutes = two_digits(zone + 1) * 60;
    if (scan_is_digit(rest[0]) && scan_is_digit(rest[1]))
        minutes += two_digits(rest);
    return *zone == '+' ? minutes : -minutes;
}

int64_t scan_calendar(const char *at) {
    if (!at)
        return GCS_UNKNOWN;
    int64_t days = days_since_1970(two_digits(at) * 100 + two_digits(at + 2), two_digits(at + 5),
                                   two_digits(at + 8));
    int64_t minutes = (days * 24 + two_digits(at + 11)) * 60 + two_digits(at + 14);
    at += sizeof "2000-01-01T00:00:" - 1;
    int64_t seconds = scan_take_scaled(&at, GCS_SECOND);
    int64_t start = scan_multiply(minutes - minutes_east(at), 60 * GCS_SECOND);
    return start < 0 || seconds < 0 ? GCS_UNKNOWN : scan_multiply(start + seconds, 1);
}
