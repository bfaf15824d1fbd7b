#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "source/log/unpackers.h"
#include "system/memory.h"

// clang-format off
#define ARCHIVE_FUNCTIONS(ROW) \
    ROW(read_new) ROW(read_free) ROW(error_string) ROW(read_open1) ROW(read_next_header) \
    ROW(read_data) ROW(entry_pathname) ROW(entry_filetype) \
    ROW(read_set_read_callback) ROW(read_set_seek_callback) ROW(read_set_callback_data) \
    ROW(read_support_filter_zstd) ROW(read_support_filter_xz) \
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
    void *handle = load_unpacker("libarchive.so.13", problem);
    if (!handle)
        return false;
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
    library.read_support_filter_zstd(archive);
    library.read_support_filter_xz(archive);
    library.read_support_filter_lz4(archive);
    library.read_support_filter_bzip2(archive);
    library.read_support_format_empty(archive);
    library.read_support_format_raw(archive);
}

static bool extract_members(struct archive *archive, struct packed *packed, enum packing packing,
                            struct unpacked *unpacked, struct problem *problem) {
    if (library.read_open1(archive) != ARCHIVE_OK)
        return fail_as_damaged(library.error_string(archive), problem);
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
            return fail_as_damaged(library.error_string(archive), problem);
        const char *name = library.entry_pathname(entry);
        if (!unpacked->end(unpacked, packing == PACKING_COMPRESSED ? NULL : name ? name : "?"))
            return false;
    }
    return status == ARCHIVE_EOF || fail_as_damaged(library.error_string(archive), problem);
}

bool unpack_with_libarchive(const struct log_file *file, enum packing packing,
                            struct unpacked *unpacked, struct problem *problem) {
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
