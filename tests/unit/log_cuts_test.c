// However the reads of a log fall, its events are the same. Every fixture of a known format is
// tried.
#include <ftw.h>
#include <stdio.h>

#include "runtimes/table.h"
#include "support/decode.h"
#include "support/unit.h"

enum { RANDOM_CUTS = 12, FORMATS_MAX = 64 };

static bool was_tried[FORMATS_MAX];

static struct buffer read_whole(const char *path, size_t size) {
    struct buffer content = {0};
    FILE *file = fopen(path, "re");
    assert_non_null(file);
    content.length = fread(buffer_room(&content, size), 1, size, file);
    fclose(file);
    return content;
}

static const struct log_format *format_of_file(struct gcs_text content) {
    const struct log_format *format = format_of(content, true);
    if (format)
        return format;
    struct buffer lines = {0};
    buffer_add(&lines, content);
    lines.length = scrub(lines.bytes, lines.length);
    buffer_add(&lines, GCS_TEXT("\n"));
    format = format_of(buffer_text(&lines), false);
    free(lines.bytes);
    return format;
}

// Reading a byte at a time cuts at every boundary. The other cuts leave reads of many lines.
static void check_cuts(const char *path, const struct log_format *binary, struct gcs_text log) {
    uint64_t whole = decode_in_steps(binary, log, log.length, 1);
    uint64_t seed = log.length;
    for (size_t i = 0; i <= RANDOM_CUTS; i++) {
        size_t first = i == 0 ? 1 : (size_t)random_below(&seed, 1 + (int64_t)log.length);
        size_t step = i == 0 ? 1 : 1 + (size_t)random_below(&seed, 2000);
        if (decode_in_steps(binary, log, first, step) == whole)
            continue;
        print_error("%s differs when read as %zu bytes, then %zu at a time\n", path, first, step);
        assert_true(false);
    }
}

static int check_fixture(const char *path, const struct stat *status, int type) {
    if (type != FTW_F || status->st_size == 0)
        return 0;
    struct buffer content = read_whole(path, (size_t)status->st_size);
    const struct log_format *format = format_of_file(buffer_text(&content));
    if (format)
        check_cuts(path, format->binary ? format : NULL, buffer_text(&content));
    for (size_t i = 0; log_formats[i]; i++)
        was_tried[i] |= log_formats[i] == format;
    free(content.bytes);
    return 0;
}

TEST(cutting_the_input_anywhere_changes_nothing) {
    assert_int_equal(ftw("tests/fixtures", check_fixture, 16), 0);
    for (size_t i = 0; log_formats[i]; i++) {
        if (!was_tried[i])
            print_error("no fixture is a %s\n", log_formats[i]->title);
        assert_true(was_tried[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cutting_the_input_anywhere_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
