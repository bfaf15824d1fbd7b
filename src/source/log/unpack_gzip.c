// libarchive does not check gzip's checksum, so a damaged log would give wrong figures. zlib does.
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

#include "source/log/unpackers.h"
#include "system/memory.h"

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };

struct inflater {
    __typeof__(inflate) *inflate;
    __typeof__(inflateReset) *reset;
    z_stream stream;
    unsigned char in[LOG_BLOCK_SIZE], out[LOG_BLOCK_SIZE];
};

// Files that were compressed and then concatenated are one member after another.
static bool inflate_members(struct inflater *inflater, const struct log_file *file,
                            struct unpacked *unpacked, struct problem *problem) {
    z_stream *stream = &inflater->stream;
    int status = Z_OK;
    for (int64_t offset = file->begin;;) {
        if (stream->avail_in == 0) {
            ssize_t length =
                log_file_read(file, inflater->in, sizeof inflater->in, offset, file->end);
            if (length < 0)
                return fail(problem, "%s", strerror(errno));
            offset += length;
            stream->next_in = inflater->in;
            stream->avail_in = (uInt)length;
        }
        // A tape or a block device pads the end with NULs.
        if (status == Z_STREAM_END && (stream->avail_in == 0 || *stream->next_in == 0))
            return unpacked->end(unpacked, NULL);
        if (status == Z_STREAM_END)
            inflater->reset(stream);
        stream->next_out = inflater->out;
        stream->avail_out = sizeof inflater->out;
        status = inflater->inflate(stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return fail_as_damaged(stream->msg, problem);
        struct gcs_text bytes = {(const char *)inflater->out,
                                 sizeof inflater->out - stream->avail_out};
        if (!unpacked->add(unpacked, bytes))
            return false;
    }
}

bool unpack_gzip(const struct log_file *file, struct unpacked *unpacked, struct problem *problem) {
    void *library = load_unpacker("libz.so.1", problem);
    if (!library)
        return false;
    __typeof__(inflateInit2_) *begin = dlsym(library, "inflateInit2_");
    __typeof__(inflateEnd) *end = dlsym(library, "inflateEnd");
    struct inflater *inflater = allocate(1, sizeof *inflater);
    inflater->inflate = dlsym(library, "inflate");
    inflater->reset = dlsym(library, "inflateReset");
    bool inflated =
        begin(&inflater->stream, GZIP_WINDOW_BITS, ZLIB_VERSION, sizeof(z_stream)) == Z_OK
            ? inflate_members(inflater, file, unpacked, problem)
            : fail(problem, "zlib cannot start");
    end(&inflater->stream);
    free(inflater);
    return inflated;
}
