// However a log is cut into files, and in whatever order they come, its events are the same.
#include <stdio.h>

#include "runtimes/scan.h"
#include "support/read_file.h"
#include "support/unit.h"

enum { TRIALS = 60, PARTS_MAX = 8, COLLECTIONS = 600 };

static const struct log_bound everything = {BOUND_NONE, 0};

static struct buffer make_log(uint64_t *seed, bool dated) {
    struct buffer log = {0};
    int64_t time = 0;
    for (int id = 0; id < COLLECTIONS; id++) {
        time += 3 + random_below(seed, 90);
        char *date = format_text("[%lldms]", 1700000000000LL + (long long)time);
        char *line = format_text(
            "%s[%lldms] GC(%d) Pause Young (Allocation Failure) 9M->%dM(16M) 1.%03dms\n",
            dated ? date : "", (long long)time, id, id % 7, (int)random_below(seed, 1000));
        buffer_add(&log, gcs_text_of(line));
        free(line);
        free(date);
    }
    return log;
}

// Each part may run on into the next.
static size_t cut_up(uint64_t *seed, struct gcs_text log, bool overlapping,
                     struct gcs_text *parts) {
    size_t count = 2 + (size_t)random_below(seed, PARTS_MAX - 1);
    int64_t share = (int64_t)(log.length / count);
    const char *end = log.bytes + log.length;
    const char *begin = log.bytes;
    for (size_t i = 0; i < count; i++) {
        const char *near = log.bytes + share * (int64_t)(i + 1) - random_below(seed, 1 + share / 4);
        const char *cut = i + 1 == count ? end : scan_next_line(near, end);
        int64_t extra = overlapping && cut < end ? random_below(seed, 1 + share / 2) : 0;
        parts[i] = gcs_text_between(begin, extra > 0 ? scan_next_line(cut + extra, end) : cut);
        begin = cut;
    }
    for (size_t i = count - 1; i > 0; i--) {
        size_t other = (size_t)random_below(seed, (int64_t)i + 1);
        struct gcs_text part = parts[i];
        parts[i] = parts[other];
        parts[other] = part;
    }
    return count;
}

static void check_trials(bool overlapping, bool concatenated) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        uint64_t seed = trial;
        struct buffer log = make_log(&seed, trial % 2);
        struct gcs_text parts[PARTS_MAX] = {buffer_text(&log)};
        uint64_t whole = read_files(parts, 1, everything);
        assert_int_not_equal(whole, 0);
        size_t count = cut_up(&seed, buffer_text(&log), overlapping, parts);
        struct buffer joined = {0};
        for (size_t i = 0; concatenated && i < count; i++)
            buffer_add(&joined, parts[i]);
        if (concatenated)
            parts[0] = buffer_text(&joined);
        uint64_t rotated = read_files(parts, concatenated ? 1 : count, everything);
        if (rotated != whole)
            print_error("trial %d differs\n", (int)trial);
        assert_int_equal(rotated, whole);
        free(joined.bytes);
        free(log.bytes);
    }
}

TEST(files_in_any_order) { check_trials(false, false); }
TEST(files_that_overlap) { check_trials(true, false); }
TEST(files_concatenated_in_any_order) { check_trials(false, true); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_in_any_order),
        cmocka_unit_test(files_that_overlap),
        cmocka_unit_test(files_concatenated_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
