#include "source/log/unpack.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "system/memory.h"

enum packing packing_of(struct gcs_text head) {
    static const struct {
        size_t offset;
        const char *magic;
        enum packing packing;
    } marks[] = {
        {0, "\xff\xfe", PACKING_UTF16},         {0, "\xfe\xff", PACKING_UTF16},
        {0, "\x1f\x8b", PACKING_GZIP},          {0, "\x28\xb5\x2f\xfd", PACKING_COMPRESSED}, // zstd
        {0, "\xfd\x37zXZ", PACKING_COMPRESSED}, {0, "\x04\x22\x4d\x18", PACKING_COMPRESSED}, // lz4
        {4, "1AY&SY", PACKING_COMPRESSED}, // bzip2
        {0, "PK\3\4", PACKING_ARCHIVE},         {0, "7z\xbc\xaf", PACKING_ARCHIVE},
        {257, "ustar", PACKING_ARCHIVE},
    };
    for (size_t i = 0; i < GCS_COUNT_OF(marks); i++) {
        size_t length = strlen(marks[i].magic);
        if (head.length >= marks[i].offset + length &&
            memcmp(head.bytes + marks[i].offset, marks[i].magic, length) == 0)
            return marks[i].packing;
    }
    return PACKING_NONE;
}

// A unit that is not valid is dropped, and so is one that the end of the file cuts.
static bool convert_utf16(const struct log_file *file, struct unpacked *unpacked,
                          struct problem *problem) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)
        return fail(problem, "cannot convert UTF-16: %s", strerror(errno));
    char *block = allocate(3, LOG_BLOCK_SIZE);
    bool going = true;
    for (int64_t offset = file->begin; going;) {
        ssize_t length = log_file_read(file, block, LOG_BLOCK_SIZE, offset, file->end);
        going = length >= 0 || fail(problem, "%s", strerror(errno));
        char *in = block;
        char *out = block + LOG_BLOCK_SIZE;
        size_t left = (size_t)gcs_max(length, 0);
        size_t room = 2 * LOG_BLOCK_SIZE;
        while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ) {
            in += 2;
            left -= 2;
        }
        if (in == block)
            break;
        offset += in - block;
        going = unpacked->add(unpacked, gcs_text_between(block + LOG_BLOCK_SIZE, out));
    }
    free(block);
    iconv_close(converter);
    return going && unpacked->end(unpacked, NULL);
}

bool unpack(const struct log_file *file, enum packing packing, struct unpacked *unpacked,
            struct problem *problem) {
    if (packing == PACKING_UTF16)
        return convert_utf16(file, unpacked, problem);
    return packing == PACKING_GZIP ? unpack_gzip(file, unpacked, problem)
                                   : unpack_with_libarchive(file, packing, unpacked, problem);
}
