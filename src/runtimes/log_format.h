// A decoder of saved logs. Each NAME_log.re or NAME_log.c in a runtime's folder defines one, as
// `const struct log_format NAME_log`. Decoders are pure: bytes in, events out.
#ifndef RUNTIMES_LOG_FORMAT_H
#define RUNTIMES_LOG_FORMAT_H

#include "core/stream.h"
#include "system/problem.h"

// What a decoder answers to.
struct log_input {
    // Open a stream for each run in the log, send it the runtime's name, and close it at its end.
    struct gcs_sink *sink;
    // Call this, during `feed`, for a line that looks like a GC event but cannot be read.
    void (*not_understood)(struct log_input *input, const char *line);
    // Fail with this to refuse the file. The reader adds the file's name, and stops feeding.
    struct problem *problem;
};

// A text decoder is given whole lines, each ending in '\n', free of NULs, carriage returns and
// wrappers' prefixes. The program's own output may stand between the log's lines or before one on
// the same line, and a decimal mark may be a comma. A binary decoder is given the file's bytes, cut
// anywhere.
//
// The reader puts rotated files in order, drops their overlap and gives each process that a wrapper
// names a decoder of its own. To place a line in time, it gives that line alone to a new decoder
// and looks at the events: so keep `start` cheap, and send TIME, UNIX_TIME, SERIAL and the pid
// where the log has them. It is the decoder that begins a new run when the log's clock or count
// starts again.
struct log_format {
    const char *title; // "HotSpot unified log"
    bool binary;
    bool stands_alone; // it writes to the sink's command, so nothing else can be read with it
    // Whether `sample`, some lines (or the start of a binary file), shows this format. Lines may
    // come one at a time, so one must be enough. Those just before it are fed too.
    bool (*recognise)(struct gcs_text sample);
    void *(*start)(struct log_input *input);
    void (*feed)(void *decoder, const char *begin, const char *end);
    // Closes its streams and frees the decoder.
    void (*finish)(void *decoder);
};

#endif
