// Takes the bytes of logs, in the order in which they are to be read, and sends their runs on.
#ifndef SOURCE_LOG_READER_H
#define SOURCE_LOG_READER_H

#include "source/log/cleaner.h"
#include "source/log/file.h"
#include "source/log/read.h"
#include "system/progress.h"

// Lines that looked like GC events but could not be read. The next run to end reports them.
struct misses {
    int64_t count, first_line;
    char *file;
};

struct reader {
    struct log_input input;
    struct gcs_sink sink;
    struct log_request *request;
    struct audience *audience;
    struct problem *problem, cause; // `cause` does not name the file yet
    struct progress progress;
    int64_t done, total; // bytes; the total is 0 if unknown

    struct cleaner cleaner;
    bool begun;
    const struct log_format *binary;
    void *binary_decoder;

    // Where the bytes being decoded are. Lines in a file are counted only if there is a miss.
    const char *name;
    const struct log_file *file;
    int64_t offset, lines;
    int64_t runs;
    struct misses misses;
};

void reader_open(struct reader *reader, struct log_request *request, struct audience *audience,
                 struct problem *problem);

// Part of a file.
bool reader_take_range(struct reader *reader, const struct log_file *file, int64_t from,
                       int64_t to);

// The bytes that follow are a stream of that name, which must outlast them.
void reader_begin_stream(struct reader *reader, const char *name);
bool reader_take(struct reader *reader, struct gcs_text bytes);

// Ends every run. What comes next is another log.
bool reader_end_log(struct reader *reader);

void reader_close(struct reader *reader);

#define NOT_A_LOG "it is not a GC log of any format that gcstats knows"
#define EMPTY_FILE "it is empty"

// Fails, in the same words wherever a file cannot be read.
bool cannot_read(struct problem *problem, const char *name, const char *cause);

#endif
