// A progress bar on stderr, drawn only if that is a terminal.
#ifndef SYSTEM_PROGRESS_H
#define SYSTEM_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    int64_t next_draw;
    bool drawn;
};

// Nothing is drawn for the first `delay` nanoseconds.
struct progress progress_start(int64_t delay);

// Cheap enough to call often. `done` runs from 0 to 1, or is negative if the end is not known.
// `label` may be any text.
void progress_show(struct progress *progress, double done, const char *label);

// Wipes the bar, so that something else can be printed.
void progress_clear(struct progress *progress);

#endif
