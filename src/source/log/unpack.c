#include "source/log/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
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
        {0, "\xff\xfe", PACKING_UTF16},
        {0, "\xfe\xff", PACKING_UTF16},
        {0, "\x1f\x8b", PACKING_COMPRESSED},         // gzip
        {0, "\x28\xb5\x2f\xfd", PACKING_COMPRESSED}, // zstd
        {0, "\xfd\x37zXZ", PACKING_COMPRESSED},
        {0, "\x04\x22\x4d\x18", PACKING_COMPRESSED}, // lz4
        {4, "1AY&SY", PACKING_COMPRESSED},           // bzip2
        {0, "PK\3\4", PACKING_ARCHIVE},
        {0, "7z\xbc\xaf", PACKING_ARCHIVE},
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

// libarchive brings a dozen libraries with it. Linking it would slow down every start of gcstats.
// clang-format off
#define ARCHIVE_FUNCTIONS(ROW) \
    ROW(read_new) ROW(read_free) ROW(error_string) ROW(read_open1) ROW(read_next_header) \
    ROW(read_data) ROW(entry_pathname) ROW(entry_filetype) \
    ROW(read_set_read_callback) ROW(read_set_seek_callback) ROW(read_set_callback_data) \
    ROW(read_support_filter_gzip) ROW(read_support_filter_zstd) ROW(read_support_filter_xz) \
    ROW(read_support_filter_lz4) ROW(read_support_filter_bzip2) ROW(read_support_format_raw) \
    ROW(read_support_format_empty) ROW(read_support_format_tar) ROW(read_support_format_zip) \
    ROW(read_support_format_7zip)
// clang-format on

static struct {
#define DECLARE(name) __typeof__(archive_##name) *(name);
    ARCHIVE_FUNCTIONS(DECLARE)
#undef DECLARE
} library;

static bool load_library(struct problem *problem) {
    static void *handle;
    if (!handle && !(handle = dlopen("libarchive.so.13", RTLD_LAZY)))
        return fail(problem, "it is packed, and %s", dlerror());
#define LOAD(name) library.name = dlsym(handle, "archive_" #name);
    ARCHIVE_FUNCTIONS(LOAD)
#undef LOAD
    return true;
}

struct packed {
    const struct log_file *file;
    int64_t offset;
    char in[LOG_BLOCK_SIZE], out[LOG_BLOCK_SIZE];
};

static la_ssize_t read_packed(struct archive *archive, void *data, const void **bytes) {
    (void)archive;
    struct packed *packed = data;
    ssize_t length = log_file_read(packed->file, packed->in, sizeof packed->in,
                                   packed->file->begin + packed->offset, packed->file->end);
    packed->offset += gcs_max(length, 0);
    *bytes = packed->in;
    return length;
}

static la_int64_t seek_packed(struct archive *archive, void *data, la_int64_t offset, int whence) {
    (void)archive;
    struct packed *packed = data;
    int64_t size = packed->file->end - packed->file->begin;
    int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? packed->offset : size;
    if (offset < -base || offset > size - base)
        return ARCHIVE_FATAL;
    return packed->offset = base + offset;
}

// Compression and archives are taken one at a time. Together, a compressed log that begins with
// NULs would pass for an empty tar.
static void allow(struct archive *archive, enum packing packing) {
    if (packing == PACKING_ARCHIVE) {
        library.read_support_format_tar(archive);
        library.read_support_format_zip(archive);
        library.read_support_format_7zip(archive);
        return;
    }
    library.read_support_filter_gzip(archive);
    library.read_support_filter_zstd(archive);
    library.read_support_filter_xz(archive);
    library.read_support_filter_lz4(archive);
    library.read_support_filter_bzip2(archive);
    library.read_support_format_empty(archive);
    library.read_support_format_raw(archive);
}

static bool damaged(struct archive *archive, struct problem *problem) {
    const char *cause = library.error_string(archive);
    return fail(problem, "it is a damaged archive (%s)", cause ? cause : "cut short");
}

static bool extract_members(struct archive *archive, struct packed *packed, enum packing packing,
                            struct unpacked *unpacked, struct problem *problem) {
    if (library.read_open1(archive) != ARCHIVE_OK)
        return damaged(archive, problem);
    struct archive_entry *entry = NULL;
    int status = ARCHIVE_OK;
    while ((status = library.read_next_header(archive, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN) {
        if (library.entry_filetype(entry) != AE_IFREG)
            continue;
        la_ssize_t length = 0;
        while ((length = library.read_data(archive, packed->out, sizeof packed->out)) > 0)
            if (!unpacked->add(unpacked, (struct gcs_text){packed->out, (size_t)length}))
                return false;
        if (length < 0)
            return damaged(archive, problem);
        const char *name = library.entry_pathname(entry);
        if (!unpacked->end(unpacked, packing == PACKING_COMPRESSED ? NULL : name ? name : "?"))
            return false;
    }
    return status == ARCHIVE_EOF || damaged(archive, problem);
}

bool unpack(const struct log_file *file, enum packing packing, struct unpacked *unpacked,
            struct problem *problem) {
    if (packing == PACKING_UTF16)
        return convert_utf16(file, unpacked, problem);
    if (!load_library(problem))
        return false;
    struct packed *packed = allocate(1, sizeof *packed);
    packed->file = file;
    struct archive *archive = must_have(library.read_new());
    allow(archive, packing);
    library.read_set_read_callback(archive, read_packed);
    library.read_set_seek_callback(archive, seek_packed);
    library.read_set_callback_data(archive, packed);
    bool extracted = extract_members(archive, packed, packing, unpacked, problem);
    library.read_free(archive);
    free(packed);
    return extracted;
}
