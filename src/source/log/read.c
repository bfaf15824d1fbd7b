#include "source/log/read.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "source/log/follow.h"
#include "source/log/gather.h"
#include "source/log/order.h"

// Every file stays open, so that rotation cannot swap one between being placed and being read.
static void allow_many_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

// Where the two are neighbours in one file, the decoder is the better judge of a restart.
static bool go_between(struct reader *reader, const struct piece *before,
                       const struct piece *piece) {
    if (before->file == piece->file && before->to == piece->from)
        return true;
    if (before->chain != piece->chain)
        return reader_end_log(reader);
    if (!piece->mid_line)
        cleaner_end_line(&reader->cleaner);
    return true;
}

// The last log is left open, for whatever follows it.
static bool read_in_order(struct reader *reader, const struct gathering *gathering,
                          const struct log_file *left_out) {
    struct pieces pieces = {0};
    for (size_t i = 0; i < gathering->count; i++)
        if (&gathering->files[i] != left_out && gathering->files[i].format)
            pieces_add_file(&pieces, &gathering->files[i], i);
    order_pieces(&pieces);
    for (size_t i = 0; i < pieces.count; i++)
        reader->total += pieces.list[i].to - pieces.list[i].from;
    bool going = true;
    for (size_t i = 0; going && i < pieces.count; i++) {
        const struct piece *piece = &pieces.list[i];
        going = (i == 0 || go_between(reader, piece - 1, piece)) &&
                reader_take_range(reader, piece->file, piece->from, piece->to);
    }
    free(pieces.list);
    return going;
}

// The file that was written last. The rest must be its rotated forerunners.
static const struct log_file *file_to_follow(const struct gathering *gathering,
                                             struct problem *problem) {
    const struct log_file *newest = NULL;
    int64_t latest = INT64_MIN;
    for (const struct log_file *file = gathering->files; file < gathering->files + gathering->count;
         file++) {
        struct stat status;
        if (is_spooled(gathering, file) || fstat(file->descriptor, &status) != 0)
            continue;
        if (newest && !same_rotation(newest->name, file->name))
            cannot_read(problem, file->name,
                        "--follow takes one log, with or without its rotated files");
        // A name without a number is that of the current file.
        if (!newest || modified_at(&status) > latest ||
            rotation_stem(file->name) == strlen(file->name)) {
            newest = file;
            latest =
                rotation_stem(file->name) == strlen(file->name) ? INT64_MAX : modified_at(&status);
        }
    }
    return newest;
}

// A recording tells of a command, and a report has room for only one.
static bool check_company(const struct gathering *gathering, struct problem *problem) {
    for (size_t i = 0; gathering->count > 1 && i < gathering->count; i++)
        if (gathering->files[i].format && gathering->files[i].format->stands_alone)
            return cannot_read(
                problem, gathering->files[i].name,
                "a recording must be read by itself; to set two side by side, use compare");
    return true;
}

bool read_logs(struct log_request *request, struct audience *audience, struct problem *problem) {
    struct reader reader;
    struct waiting waiting = {.audience = audience};
    struct gathering gathering = {.reader = &reader, .waiting = &waiting};
    reader_open(&reader, request, audience, problem);
    allow_many_files();
    if (request->follow)
        waiting_listen(&waiting);
    for (char *const *path = request->paths; *path && gather(&gathering, *path);)
        path++;
    bool settled = !has_failed(problem) && gathering_settle(&gathering);
    const struct log_file *growing =
        request->follow && settled ? file_to_follow(&gathering, problem) : NULL;
    if (!has_failed(problem) && check_company(&gathering, problem) &&
        read_in_order(&reader, &gathering, growing) && growing) {
        cleaner_end_line(&reader.cleaner);
        follow(growing, &reader, &waiting);
    }
    reader_close(&reader);
    gathering_close(&gathering);
    waiting_close(&waiting);
    return !has_failed(problem);
}
