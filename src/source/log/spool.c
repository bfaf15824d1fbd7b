#include "source/log/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "source/log/limits.h"
#include "system/memory.h"

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bool spool_open(struct spool *spool) {
    char *path = format_text("%s/gcstats-XXXXXX", temporary_folder());
    spool->descriptor = mkostemp(path, O_CLOEXEC);
    spool->open = spool->descriptor >= 0 && unlink(path) == 0;
    free(path);
    return spool->open;
}

bool spool_add(struct spool *spool, struct gcs_text bytes, struct problem *problem) {
    if (spool->length >> 30 >= LOG_SPOOL_GIB_MAX)
        return fail(problem, "the logs unpack to more than the limit of %d GiB", LOG_SPOOL_GIB_MAX);
    bool writing = spool->open || spool_open(spool);
    for (size_t done = 0; writing && done < bytes.length;) {
        ssize_t length = pwrite(spool->descriptor, bytes.bytes + done, bytes.length - done,
                                spool->length + (int64_t)done);
        writing = length > 0;
        done += (size_t)length;
    }
    if (!writing)
        return fail(problem, "cannot unpack it in %s: %s", temporary_folder(), strerror(errno));
    spool->length += (int64_t)bytes.length;
    return true;
}

void spool_close(struct spool *spool) {
    if (spool->open)
        close(spool->descriptor);
    *spool = (struct spool){0};
}
