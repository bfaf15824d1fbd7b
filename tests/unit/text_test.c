#include <math.h>
#include <stdlib.h>

#include "core/format.h"
#include "support/unit.h"
#include "system/quantity.h"

TEST(numbers_round_into_the_next_unit) {
    const struct gcs_style ascii = {0};
    assert_string_equal(gcs_format_whole(1234567).text, "1,234,567");
    assert_string_equal(gcs_format_whole(GCS_UNKNOWN).text, "-");
    assert_string_equal(gcs_format_fixed(0.005, 3).text, "0.005");
    assert_string_equal(gcs_format_fixed(INFINITY, 2).text, "inf");
    assert_string_equal(gcs_format_size(999).text, "999 B");
    assert_string_equal(gcs_format_size(1048575).text, "1.00 MiB");
    assert_string_equal(gcs_format_size(INT64_MAX).text, "8.00 EiB");
    assert_string_equal(gcs_format_duration(21400000, ascii).text, "21.4 ms");
    assert_string_equal(gcs_format_duration(999700, ascii).text, "1.00 ms");
    assert_string_equal(gcs_format_duration(9996, ascii).text, "10.0 us");
}

TEST(invalid_and_control_bytes_are_spelled_out) {
    char buffer[64];
    assert_string_equal(
        gcs_printable(buffer, sizeof buffer, GCS_TEXT("\xc3\xa9\033\xc2\x9b\xed\xa0\x80\xc0\xaf")),
        "\xc3\xa9\\x1b\\xc2\\x9b\\xed\\xa0\\x80\\xc0\\xaf");
    assert_string_equal(gcs_printable(buffer, 8, GCS_TEXT("abc\xc3\xa9zzzz")), "abc...");
    assert_string_equal(gcs_printable(buffer, 8, GCS_TEXT("abcdefg")), "abcdefg");
    char *copy = gcs_utf8_copy(GCS_TEXT("z\0\xf0\x9f\x98\x80\xe2\x82"));
    assert_string_equal(copy, "z\xef\xbf\xbd\xf0\x9f\x98\x80\xef\xbf\xbd\xef\xbf\xbd");
    free(copy);
}

static double parsed(const char *text, enum gcs_unit unit) {
    struct problem problem = {""};
    double value = 0;
    return parse_quantity(text, unit, &value, &problem) ? value : -1;
}

TEST(quantities_take_only_their_own_units) {
    assert_true(parsed("10ms", GCS_NANOSECONDS) == 1e7);
    assert_true(parsed("1.5 GB", GCS_BYTES) == 1.5e9);
    assert_true(parsed("2MiB/s", GCS_BYTES_PER_SECOND) == 2097152);
    assert_true(parsed("50%", GCS_SHARE) == 0.5);
    static const char *const wrong[] = {"10ms", "", "-1", "nan", "0x10", "1,5MB", "1e99", "MB"};
    for (size_t i = 0; i < GCS_COUNT_OF(wrong); i++)
        assert_true(parsed(wrong[i], GCS_BYTES) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_round_into_the_next_unit),
        cmocka_unit_test(invalid_and_control_bytes_are_spelled_out),
        cmocka_unit_test(quantities_take_only_their_own_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
