// The summary that +RTS -s prints, and -S after its lines, and the one line of -t.
#ifndef RUNTIMES_GHC_SUMMARY_H
#define RUNTIMES_GHC_SUMMARY_H

#include "runtimes/ghc/facts.h"

// What a line of a summary can be, in the order of the text.
enum ghc_entry {
    GHC_ALLOCATED,
    GHC_COPIED,
    GHC_MAX_LIVE, // from here on, none could be a line of Idris's summary
    GHC_MAX_SLOP,
    GHC_PEAK_MEMORY,
    GHC_GENERATION,
    GHC_SYNCS,
    GHC_INIT_TIME,
    GHC_GC_TIME,
    GHC_CONCURRENT_TIME,
    GHC_EXIT_TIME,
    GHC_TOTAL_TIME,
    GHC_ENTRY_COUNT,
    GHC_GARBLED = GHC_ENTRY_COUNT,
    GHC_OTHER_TEXT,
};

// What does not apply, or was not read, is GCS_UNKNOWN.
struct ghc_amounts {
    int64_t amount, cpu, elapsed, longest;
};

struct ghc_summary_line {
    enum ghc_entry entry;
    int64_t generation;
    struct ghc_amounts amounts;
};

struct ghc_summary {
    struct ghc_amounts entries[GHC_ENTRY_COUNT];
    struct ghc_amounts generations[GHC_KIND_COUNT];
    enum ghc_entry next_entry; // 0 while it is empty
};

// Reads from `text` to its '\n'. Only blanks may come before the entry.
struct ghc_summary_line ghc_read_summary_line(const char *text);

// Fills an empty summary from the line of -t, if `text` starts with one.
bool ghc_read_brief_summary(struct ghc_summary *summary, const char *text);

void ghc_summary_clear(struct ghc_summary *summary);

// Whether `line` can only belong to another summary than this one.
bool ghc_summary_is_left_by(const struct ghc_summary *summary, const struct ghc_summary_line *line);

void ghc_summary_add(struct ghc_summary *summary, const struct ghc_summary_line *line);

// Sends a summary, which may be empty, on top of the collections and pauses in `seen`.
void ghc_summary_send(const struct ghc_summary *summary, const struct ghc_summary *seen,
                      struct gcs_stream *stream);

#endif
