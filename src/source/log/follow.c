#include "source/log/follow.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "core/clock.h"
#include "source/log/order.h"
#include "source/log/unpack.h"

static const int64_t POLL_INTERVAL = 100 * GCS_MILLISECOND;

struct follower {
    struct reader *reader;
    const char *path;
    int descriptor;
    int64_t offset;
    char last_bytes[64]; // those just before the offset
    size_t last_length;
    char block[LOG_BLOCK_SIZE];
};

int64_t modified_at(const struct stat *status) {
    return status->st_mtim.tv_sec * GCS_SECOND + status->st_mtim.tv_nsec;
}

static void rewind_to_start(struct follower *follower) {
    follower->offset = 0;
    follower->last_length = 0;
    reader_begin_stream(follower->reader, follower->path);
}

// The size alone would not tell, as the file may have grown again since.
static bool was_truncated(const struct follower *follower) {
    char bytes[sizeof follower->last_bytes];
    size_t length = follower->last_length;
    return pread(follower->descriptor, bytes, length, follower->offset - (int64_t)length) !=
               (ssize_t)length ||
           memcmp(bytes, follower->last_bytes, length) != 0;
}

// Whether there was anything new.
static bool read_more(struct follower *follower) {
    if (was_truncated(follower))
        rewind_to_start(follower);
    ssize_t length =
        pread(follower->descriptor, follower->block, sizeof follower->block, follower->offset);
    if (length <= 0)
        return length < 0 &&
               cannot_read(follower->reader->problem, follower->path, strerror(errno));
    follower->offset += length;
    follower->last_length = (size_t)gcs_min(length, sizeof follower->last_bytes);
    memcpy(follower->last_bytes, follower->block + length - follower->last_length,
           follower->last_length);
    return reader_take(follower->reader, (struct gcs_text){follower->block, (size_t)length});
}

static int open_plain(int folder, const char *name) {
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char head[PACKING_HEAD_SIZE];
    ssize_t length = file < 0 ? -1 : pread(file, head, sizeof head, 0);
    if (length >= 0 && packing_of((struct gcs_text){head, (size_t)length}) == PACKING_NONE)
        return file;
    if (file >= 0)
        close(file);
    return -1;
}

// Of the files rotated with ours, the first that was written after it. There may be several by now,
// and JDK 8 gives each a new name.
static int open_next_sibling(const char *path, const struct stat *ours) {
    const char *slash = strrchr(path, '/');
    char *folder_path = slash ? format_text("%.*s/", (int)(slash - path), path) : format_text(".");
    DIR *folder = opendir(folder_path);
    free(folder_path);
    int next = -1;
    int64_t earliest = INT64_MAX;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat status;
        int file = -1;
        if (!same_rotation(entry->d_name, slash ? slash + 1 : path) ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) != 0 ||
            status.st_ino == ours->st_ino || modified_at(&status) <= modified_at(ours) ||
            modified_at(&status) >= earliest || status.st_size == 0 ||
            (file = open_plain(dirfd(folder), entry->d_name)) < 0)
            continue;
        if (next >= 0)
            close(next);
        next = file;
        earliest = modified_at(&status);
    }
    if (folder)
        closedir(folder);
    return next;
}

// -1 while the writer is still on our file, as it may be until it has written to a new one.
static int open_successor(const struct follower *follower) {
    struct stat ours;
    struct stat named;
    bool exists = stat(follower->path, &named) == 0;
    if (fstat(follower->descriptor, &ours) != 0 || (exists && named.st_ino == ours.st_ino))
        return -1;
    int next = open_next_sibling(follower->path, &ours);
    return next < 0 && exists && named.st_size > 0 ? open_plain(AT_FDCWD, follower->path) : next;
}

// Whether there may be more to read at once.
static bool advance(struct follower *follower) {
    if (read_more(follower))
        return true;
    int next = open_successor(follower);
    if (next < 0)
        return false;
    while (read_more(follower))
        continue;
    close(follower->descriptor);
    follower->descriptor = next;
    rewind_to_start(follower);
    return true;
}

bool follow(const struct log_file *file, struct reader *reader, struct waiting *waiting) {
    struct follower *follower = allocate(1, sizeof *follower);
    follower->reader = reader;
    follower->path = file->name;
    follower->descriptor = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    rewind_to_start(follower);
    while (!has_failed(reader->problem)) {
        bool busy = advance(follower);
        enum wait_result result = wait_for(waiting, -1, busy ? 0 : POLL_INTERVAL);
        if (result != WAIT_REPORT_WANTED && result != WAIT_STOPPED)
            continue;
        // The report takes in all that was written before the signal.
        while (!has_failed(reader->problem) && advance(follower))
            continue;
        if (result == WAIT_STOPPED)
            break;
        reader->audience->report_now(reader->audience);
    }
    close(follower->descriptor);
    free(follower);
    return !has_failed(reader->problem);
}
