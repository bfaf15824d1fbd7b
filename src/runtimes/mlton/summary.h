// The text of gc-summary, and of MPL's sections in the same form.
#ifndef RUNTIMES_MLTON_SUMMARY_H
#define RUNTIMES_MLTON_SUMMARY_H

#include "runtimes/mlton/facts.h"

// What a line can be, in the order of the text. The first are the rows of enum mlton_kind.
enum mlton_entry {
    MLTON_TOTAL_TIME = MLTON_KIND_COUNT,
    MLTON_GC_TIME,
    MLTON_MAX_PAUSE,
    MLTON_ALLOCATED,
    MLTON_MAX_LIVE,
    MLTON_MAX_HEAP,
    MLTON_MAX_STACK,
    MLTON_CARDS_MARKED,
    MLTON_SCANNED,
    MLTON_HASH_CONSED,
    MLTON_ENTRY_COUNT,
    // These hold no figure of a summary.
    MLTON_HEADING = MLTON_ENTRY_COUNT,
    MPL_THREAD,
    MLTON_GARBLED,
    MLTON_OTHER_TEXT,
};

// Times are nanoseconds of CPU.
struct mlton_row {
    int64_t count, cpu, bytes;
};

struct mlton_line {
    int entry; // an mlton_entry or an mlton_kind
    int64_t amount;
    struct mlton_row row;
    bool is_last;
};

// What was not read is GCS_UNKNOWN.
struct mlton_summary {
    struct mlton_row rows[MLTON_KIND_COUNT];
    int64_t amounts[MLTON_ENTRY_COUNT];
    int next_entry; // 0 while it is empty
    bool is_whole;
};

// Reads from `text` to its '\n'. Only blanks may come before the entry.
struct mlton_line mlton_read_summary_line(const char *text);

// Reads the next figure of MPL's JSON summary, and moves `*text` past it. It gives
// MLTON_OTHER_TEXT at the end of the line.
struct mlton_line mpl_read_json(const char **text);

void mlton_summary_clear(struct mlton_summary *summary);

// Whether `line` can only belong to another summary than this one.
bool mlton_summary_is_left_by(const struct mlton_summary *summary, const struct mlton_line *line);

void mlton_summary_add(struct mlton_summary *summary, const struct mlton_line *line);

// Sends a summary, which may be empty, on top of what gc-messages told of the same run. `seen` has
// the collections that were sent already, and the time of their pauses, which was not.
void mlton_summary_send(const struct mlton_summary *summary,
                        const struct mlton_row seen[MLTON_KIND_COUNT], struct gcs_stream *stream);

// Sends the few figures that MPL keeps up for one of its processors.
void mpl_summary_send(const struct mlton_summary *summary, int64_t thread,
                      struct gcs_stream *stream);

// For a run of which no single pause is known.
void mlton_withdraw_pauses(struct gcs_stream *stream);

#endif
