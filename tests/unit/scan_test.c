// The numbers in text logs.
#include "runtimes/scan.h"
#include "support/unit.h"

TEST(decimals_are_exact_to_nine_places) {
    assert_int_equal(scan_scaled("7ms", GCS_MILLISECOND), 7000000);
    assert_int_equal(scan_scaled("12,5ms", GCS_MILLISECOND), 12500000);
    assert_int_equal(scan_scaled("0.1234567ms", GCS_MILLISECOND), 123456);
    assert_int_equal(scan_scaled("1.0123456789999s", GCS_SECOND), 1012345678);
    assert_int_equal(scan_scaled("3, 4", GCS_SECOND), 3 * GCS_SECOND);
}

TEST(units_follow_their_numbers) {
    assert_int_equal(scan_size("512K"), 512 * SCAN_KIB);
    assert_int_equal(scan_size("1.5 MB"), 3 * SCAN_MIB / 2);
    assert_int_equal(scan_size("0,1G"), SCAN_GIB / 10);
    assert_int_equal(scan_size("96.0B"), 96);
    assert_int_equal(scan_duration("0,25 secs"), GCS_SECOND / 4);
    assert_int_equal(scan_duration("12 us"), 12000);
    assert_int_equal(scan_duration("9000000000000ns"), 9000 * GCS_SECOND);
    assert_int_equal(scan_grouped("1,234,567K"), 1234567);
    assert_int_equal(scan_grouped("1.002, 3"), 1002);
}

TEST(a_number_that_is_too_large_is_unknown) {
    assert_int_equal(scan_whole("18446744073709551617"), GCS_UNKNOWN);
    assert_int_equal(scan_scaled("9999999999.5", GCS_SECOND), GCS_UNKNOWN);
    assert_int_equal(scan_size("9999999999G"), GCS_UNKNOWN);
    assert_int_equal(scan_grouped("9,223,372,036,854,775,807"), GCS_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_exact_to_nine_places),
        cmocka_unit_test(units_follow_their_numbers),
        cmocka_unit_test(a_number_that_is_too_large_is_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
