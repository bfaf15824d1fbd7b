// Minimum mutator utilisation: the program's worst share of any window of a given length.
//
// It is exact, and worked out as the pauses come, so only the last ten seconds of them are kept.
#ifndef ANALYSIS_UTILISATION_H
#define ANALYSIS_UTILISATION_H

#include "core/coverage.h"
#include "core/report.h"

enum { WINDOW_COUNT = 13 };

struct window {
    const char *name; // "10ms"
    int64_t length;
};

// From 1 ms to 10 s.
extern const struct window windows[WINDOW_COUNT];

// For each window, the most pause time in any, and the TIME at which that one ends.
struct worst_windows {
    int64_t paused[WINDOW_COUNT], end[WINDOW_COUNT];
    bool reached_forgotten[WINDOW_COUNT];
};

// All zeros is empty.
struct pause_history {
    struct gcs_coverage coverage;
    int64_t examined_until;       // windows that end before this are in `worst`
    int64_t last_start, last_end; // of the last pause that had no thread
    bool has_untimed_pause;
    struct worst_windows worst;
};

void pause_history_add(struct pause_history *history, const struct gcs_event *pause);
void pause_history_free(struct pause_history *history);

struct utilisation {
    enum gcs_accuracy accuracy; // absent for a window longer than the run
    double minimum;
    int64_t at; // when the worst window begins, from the start of the run
};

// `report` is of the same process.
void utilisation_of(struct utilisation curve[WINDOW_COUNT], const struct pause_history *history,
                    const struct gcs_report *report);

#endif
