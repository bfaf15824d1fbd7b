// Turns text, cut anywhere, into the clean lines that decoders are promised, and decodes them.
#ifndef SOURCE_LOG_CLEANER_H
#define SOURCE_LOG_CLEANER_H

#include "source/log/decoding.h"

// Set `decoding` as it says, and leave the rest zero.
struct cleaner {
    struct decoding decoding;
    struct buffer pending;             // the start of a line
    bool has_newline, ended_in_return; // until a newline comes, carriage returns end lines
    bool wrapped;
    struct buffer batch, speaker; // unwrapped lines of one speaker
    struct buffer unfinished[2];  // what a wrapper cut, on stdout and on stderr
    struct buffer scratch;
    struct gcs_text feeding;      // the lines that a decoder has now,
    int64_t lines_before_feeding; // and how many came before them in this call
};

// Where to put up to `size` bytes for cleaner_take.
char *cleaner_room(struct cleaner *cleaner, size_t size);
void cleaner_take(struct cleaner *cleaner, size_t size);

// The same for bytes that are somewhere else.
void cleaner_add(struct cleaner *cleaner, struct gcs_text bytes);

// Takes what is pending as a whole line.
void cleaner_end_line(struct cleaner *cleaner);

// While a decoder has `line`: how many of the newlines in the bytes being taken come before it.
int64_t cleaner_lines_before(const struct cleaner *cleaner, const char *line);

// Ends every run and frees everything. The cleaner may then start on another log.
void cleaner_finish(struct cleaner *cleaner);

// Removes NULs and carriage returns, and returns the new length.
size_t scrub(char *bytes, size_t length);

// Text copied from a web page has no-break spaces. Makes them plain, and returns the new length.
size_t make_spaces_plain(char *bytes, size_t length);

// Up to the first newline and its own carriage returns, makes a newline of each. False if the text
// had no newline.
bool end_lines_at_returns(char *bytes, size_t length);

int64_t count_lines(struct gcs_text text);

#endif
