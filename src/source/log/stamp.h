// Places the lines of a file in time, by asking its format's decoder about each one alone.
#ifndef SOURCE_LOG_STAMP_H
#define SOURCE_LOG_STAMP_H

#include "source/log/file.h"

// Any number may be GCS_UNKNOWN.
struct stamp {
    int64_t begin, end; // of the line
    // Rises through a run, in nanoseconds: its clock, or else its count of collections as seconds.
    int64_t key;
    int64_t calendar, serial, pid;
    uint64_t writer; // differs between processes and threads that the line names
    bool by_worker;  // a thread other than the first, which may have a clock of its own
    bool opens_run;  // the decoder had a use for the line
    bool finishes;
    bool may_lag; // the serial number is that of a long cycle, which later ones may have overtaken
};

// Keys may fall by this much within a run, where several threads write.
#define STAMP_SLACK INT64_C(2000000)

enum { STAMP_LINE_MAX = 4096 };

// Set `file`, and leave the rest zero.
struct stamper {
    const struct log_file *file;
    int64_t offset;
    size_t length;
    char bytes[STAMP_LINE_MAX];
};

// The line that begins at `offset`. A very long one is taken in parts.
struct stamp stamp_line(struct stamper *stamper, int64_t offset);

// The first line with a key that begins in [from, to), looking only so far. False if there is none.
bool stamp_after(struct stamper *stamper, int64_t from, int64_t to, struct stamp *found);

// The first or last line with a key in [from, to). Its serial number is the nearest collection's.
bool stamp_first(struct stamper *stamper, int64_t from, int64_t to, struct stamp *found);
bool stamp_last(struct stamper *stamper, int64_t from, int64_t to, struct stamp *found);

// Given two lines, the first with a key on one side of `key` and the second on the other, moves
// them together until no line with a key lies between.
void stamp_close_in(struct stamper *stamper, struct stamp *low, struct stamp *high, int64_t key);

// The format of the file, looking at no more than `limit` bytes of text; or NULL.
const struct log_format *stamp_format(const struct log_file *file, int64_t limit,
                                      struct problem *problem);

#endif
