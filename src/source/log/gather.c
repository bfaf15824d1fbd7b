#include "source/log/gather.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "core/clock.h"
#include "source/log/limits.h"
#include "source/log/order.h"
#include "source/log/unpack.h"

enum {
    // A lone stream is kept, so that it can be put in order, only up to this size.
    KEPT_MAX = 256 << 20,
    // A folder may hold heap dumps, and finding that they are no logs should not take long.
    FOUND_PREAMBLE_MAX = 8 << 20,
};

// How long a pipe is kept while someone waits to see its events.
static const int64_t EAGER_PATIENCE = 250 * GCS_MILLISECOND;

struct provenance {
    bool named;  // by the user
    bool alone;  // nothing else is being read
    bool output; // one of ours goes to it
    int depth;   // of packing
};

// Bytes on their way from a pipe or a packed file.
struct inflow {
    struct unpacked unpacked;
    struct gathering *gathering;
    const char *name;
    struct provenance provenance;
    int64_t begin; // in the spool
    char head[PACKING_HEAD_SIZE];
    size_t head_length;
};

static bool add_file(struct gathering *gathering, struct log_file file,
                     struct provenance provenance);

bool is_spooled(const struct gathering *gathering, const struct log_file *file) {
    return gathering->spool.open && file->descriptor == gathering->spool.descriptor;
}

static struct log_file spooled_file(const struct inflow *inflow, char *name) {
    const struct spool *spool = &inflow->gathering->spool;
    return (struct log_file){.name = name,
                             .descriptor = spool->open ? spool->descriptor : -1,
                             .begin = inflow->begin,
                             .end = spool->length};
}

static bool can_stream(const struct inflow *inflow) {
    return inflow->provenance.alone &&
           packing_of((struct gcs_text){inflow->head, inflow->head_length}) == PACKING_NONE;
}

// Gives the reader what was kept. All the rest goes straight to it.
static bool start_streaming(struct inflow *inflow) {
    struct gathering *gathering = inflow->gathering;
    gathering->streamed = true;
    gathering->streamed_name = format_text("%s", inflow->name);
    reader_begin_stream(gathering->reader, gathering->streamed_name);
    struct log_file kept = spooled_file(inflow, NULL);
    char *block = allocate(LOG_BLOCK_SIZE, 1);
    bool going = true;
    for (ssize_t length = 0; going && kept.begin < kept.end; kept.begin += length) {
        length = log_file_read(&kept, block, LOG_BLOCK_SIZE, kept.begin, kept.end);
        going = length > 0
                    ? reader_take(gathering->reader, (struct gcs_text){block, (size_t)length})
                    : cannot_read(gathering->reader->problem, inflow->name, strerror(errno));
    }
    free(block);
    return going;
}

static bool add_bytes(struct unpacked *unpacked, struct gcs_text bytes) {
    struct inflow *inflow = (struct inflow *)unpacked;
    struct gathering *gathering = inflow->gathering;
    struct reader *reader = gathering->reader;
    if (gathering->streamed)
        return reader_take(reader, bytes);
    size_t head = (size_t)gcs_min((int64_t)bytes.length,
                                  (int64_t)(sizeof inflow->head - inflow->head_length));
    memcpy(inflow->head + inflow->head_length, bytes.bytes, head);
    inflow->head_length += head;
    progress_show(&reader->progress, -1, inflow->name);

    struct problem cause = {""};
    bool keeps = !can_stream(inflow) ||
                 (gathering->spool.length - inflow->begin < KEPT_MAX && !reader->request->follow);
    if (keeps && spool_add(&gathering->spool, bytes, &cause))
        return true;
    return can_stream(inflow) ? start_streaming(inflow) && reader_take(reader, bytes)
                              : cannot_read(reader->problem, inflow->name, cause.text);
}

static bool end_member(struct unpacked *unpacked, const char *member) {
    struct inflow *inflow = (struct inflow *)unpacked;
    if (inflow->gathering->streamed)
        return true;
    struct provenance provenance = inflow->provenance;
    provenance.named &= !member;
    char *name =
        member ? format_text("%s:%s", inflow->name, member) : format_text("%s", inflow->name);
    bool added = add_file(inflow->gathering, spooled_file(inflow, name), provenance);
    inflow->begin = inflow->gathering->spool.length;
    inflow->head_length = 0;
    return added;
}

static struct inflow inflow_of(struct gathering *gathering, const char *name,
                               struct provenance provenance) {
    return (struct inflow){.unpacked = {add_bytes, end_member},
                           .gathering = gathering,
                           .name = name,
                           .provenance = provenance,
                           .begin = gathering->spool.length};
}

static bool has_logs_from(const struct gathering *gathering, size_t first) {
    while (first < gathering->count && !gathering->files[first].format)
        first++;
    return first < gathering->count;
}

static bool add_packed(struct gathering *gathering, const struct log_file *file,
                       enum packing packing, struct provenance provenance, struct problem *cause) {
    if (++provenance.depth > LOG_PACKING_MAX)
        return fail(cause, "it is packed more deeply than the limit of %d", LOG_PACKING_MAX);
    provenance.alone &= packing != PACKING_ARCHIVE;
    size_t count = gathering->count;
    struct inflow inflow = inflow_of(gathering, file->name, provenance);
    if (!unpack(file, packing, &inflow.unpacked, cause))
        return false;
    bool is_one_file = packing != PACKING_ARCHIVE && gathering->count == count + 1 &&
                       gathering->files[count].named;
    return is_one_file || has_logs_from(gathering, count) || gathering->streamed ||
           !provenance.named || fail(cause, "it holds no GC log");
}

static bool refuse_output(struct problem *cause) {
    return fail(cause, "an output would be written over it");
}

// Whether the file is to be kept. If it should have been, there is a `cause`.
static bool examine(struct gathering *gathering, struct log_file *file,
                    struct provenance provenance, struct problem *cause) {
    if (++gathering->seen > LOG_FILES_MAX)
        return fail(cause, "there are more files than the limit of %d", LOG_FILES_MAX);
    char head[PACKING_HEAD_SIZE];
    ssize_t length = file->begin < file->end
                         ? log_file_read(file, head, sizeof head, file->begin, file->end)
                         : 0;
    if (length < 0)
        return fail(cause, "%s", strerror(errno));
    enum packing packing = packing_of((struct gcs_text){head, (size_t)length});
    if (provenance.output && (provenance.named || packing != PACKING_NONE))
        return refuse_output(cause);
    if (packing != PACKING_NONE) {
        add_packed(gathering, file, packing, provenance, cause);
        return false;
    }
    file->named = provenance.named;
    file->format = file->named ? stamp_format(file, INT64_MAX, cause)
                               : stamp_format(file, FOUND_PREAMBLE_MAX, &(struct problem){""});
    if (provenance.output)
        return file->format && refuse_output(cause);
    return !has_failed(cause);
}

static void close_file(const struct gathering *gathering, const struct log_file *file) {
    if (file->descriptor >= 0 && !is_spooled(gathering, file))
        close(file->descriptor);
    free(file->name);
}

// Takes over the file's name and descriptor.
static bool add_file(struct gathering *gathering, struct log_file file,
                     struct provenance provenance) {
    struct problem cause = {""};
    if (examine(gathering, &file, provenance, &cause)) {
        gathering->files =
            make_room(gathering->files, &gathering->capacity, gathering->count, sizeof file);
        gathering->files[gathering->count++] = file;
        return true;
    }
    if (has_failed(&cause))
        cannot_read(gathering->reader->problem, file.name, cause.text);
    close_file(gathering, &file);
    return !has_failed(gathering->reader->problem);
}

// Until it ends, or the user stops it.
static bool add_pipe(struct gathering *gathering, int pipe, const char *name,
                     struct provenance provenance) {
    struct reader *reader = gathering->reader;
    struct inflow inflow = inflow_of(gathering, name, provenance);
    int64_t deadline = reader->request->eager ? gcs_now() + EAGER_PATIENCE : INT64_MAX;
    char *block = allocate(LOG_BLOCK_SIZE, 1);
    bool going = true;
    for (enum wait_result result;
         going && (result = wait_for(gathering->waiting, pipe, EAGER_PATIENCE)) != WAIT_STOPPED;) {
        bool is_awaited = result == WAIT_REPORT_WANTED || gcs_now() > deadline;
        if (is_awaited && !gathering->streamed && inflow.head_length > 0 && can_stream(&inflow))
            going = start_streaming(&inflow);
        if (result == WAIT_REPORT_WANTED) {
            progress_clear(&reader->progress);
            reader->audience->report_now(reader->audience);
        }
        ssize_t length = result == WAIT_READY && going ? read(pipe, block, LOG_BLOCK_SIZE) : -1;
        if (length == 0)
            break;
        if (length > 0)
            going = add_bytes(&inflow.unpacked, (struct gcs_text){block, (size_t)length});
        else if (result == WAIT_READY && errno != EAGAIN && errno != EINTR)
            going = cannot_read(reader->problem, name, strerror(errno));
    }
    free(block);
    return going && end_member(&inflow.unpacked, NULL);
}

static bool add_path(struct gathering *gathering, const char *path, struct provenance provenance);

static bool add_folder(struct gathering *gathering, const char *path, bool named) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, versionsort);
    if (count < 0)
        return cannot_read(gathering->reader->problem, path, strerror(errno));
    size_t first = gathering->count;
    bool going = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *inner = format_text("%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", name);
        // A link to a file counts, but one to a folder might lead in a circle.
        struct stat status;
        if (going && name[0] != '.' &&
            ((stat(inner, &status) == 0 && S_ISREG(status.st_mode)) ||
             (lstat(inner, &status) == 0 && S_ISDIR(status.st_mode))))
            going = add_path(gathering, inner, (struct provenance){0});
        free(inner);
        free(entries[i]);
    }
    free(entries);
    return going && (has_logs_from(gathering, first) || !named ||
                     cannot_read(gathering->reader->problem, path, "it holds no GC log"));
}

static bool add_path(struct gathering *gathering, const char *path, struct provenance provenance) {
    struct log_request *request = gathering->reader->request;
    bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    int file = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return cannot_read(gathering->reader->problem, name, strerror(errno));
    if (S_ISREG(status.st_mode)) {
        provenance.output = request->is_output(request, &status);
        int64_t begin = gcs_min(lseek(file, 0, SEEK_CUR), status.st_size);
        return add_file(gathering,
                        (struct log_file){.name = format_text("%s", name),
                                          .descriptor = file,
                                          .begin = begin,
                                          .end = status.st_size},
                        provenance);
    }
    bool added = S_ISDIR(status.st_mode) ? add_folder(gathering, path, provenance.named)
                                         : add_pipe(gathering, file, name, provenance);
    close(file);
    return added;
}

bool gather(struct gathering *gathering, const char *path) {
    bool alone = !gathering->reader->request->paths[1];
    return add_path(gathering, path, (struct provenance){.named = true, .alone = alone});
}

// Just after rotation, the newest file may be empty, or hold only lines that any program might
// write.
static const struct log_format *format_of_siblings(const struct gathering *gathering,
                                                   const struct log_file *file) {
    for (const struct log_file *other = gathering->files;
         other < gathering->files + gathering->count; other++)
        if (other->format && !other->format->binary && same_rotation(other->name, file->name))
            return other->format;
    return NULL;
}

bool gathering_settle(struct gathering *gathering) {
    const struct reader *reader = gathering->reader;
    for (struct log_file *file = gathering->files; file < gathering->files + gathering->count;
         file++) {
        file->format = file->format ? file->format : format_of_siblings(gathering, file);
        bool may_grow = reader->request->follow && !is_spooled(gathering, file);
        if (!file->format && file->named && !may_grow)
            return cannot_read(reader->problem, file->name,
                               file->begin == file->end ? EMPTY_FILE : NOT_A_LOG);
    }
    size_t kept = 0;
    for (size_t i = 0; i < gathering->count; i++)
        if (gathering->files[i].format || gathering->files[i].named)
            gathering->files[kept++] = gathering->files[i];
        else
            close_file(gathering, &gathering->files[i]);
    gathering->count = kept;
    return true;
}

void gathering_close(struct gathering *gathering) {
    for (size_t i = 0; i < gathering->count; i++)
        close_file(gathering, &gathering->files[i]);
    free(gathering->files);
    free(gathering->streamed_name);
    spool_close(&gathering->spool);
}
