// Makes one domain's pauses out of its nested spans.
#ifndef RUNTIMES_OCAML_PAUSES_H
#define RUNTIMES_OCAML_PAUSES_H

#include "core/stream.h"
#include "runtimes/ocaml/spans.h"

enum { OCAML_DEPTH_MAX = 32, OCAML_UNNAMED_MAX = 64 };

// What all domains share.
struct ocaml_audience {
    struct gcs_stream *stream;
    enum ocaml_numbering numbering;
    bool wants_spans;
    bool knows_stalls;
};

struct ocaml_interval {
    unsigned id;
    int64_t start, end;
};

struct ocaml_stall {
    int64_t end, length;
};

// Zeroed, but for `audience` and `domain`, it is ready.
struct ocaml_pauses {
    const struct ocaml_audience *audience;
    unsigned domain;
    struct ocaml_interval open[OCAML_DEPTH_MAX];
    size_t depth;
    bool is_cut;                   // so `depth` may be too low
    const struct ocaml_span *call; // the function of the Gc module that it is in, or NULL

    int slices_in_call;

    bool is_paused;
    int64_t start, end; // of the pause so far
    int64_t major_time; // in it
    bool has_minor;

    struct ocaml_stall *stalls;
    size_t first_stall, stall_count, stall_capacity;
    struct ocaml_interval unnamed[OCAML_UNNAMED_MAX]; // ended while the numbering was unknown
    size_t unnamed_count;
};

void ocaml_span_begins(struct ocaml_pauses *pauses, unsigned id, int64_t time);

// Returns the span's start, or GCS_UNKNOWN if that was not seen.
int64_t ocaml_span_ends(struct ocaml_pauses *pauses, unsigned id, int64_t time);

void ocaml_pauses_add_stall(struct ocaml_pauses *pauses, struct ocaml_stall stall);

// The ends of the open spans will never come. Sends as much of the pause as was seen.
void ocaml_pauses_cut(struct ocaml_pauses *pauses);

void ocaml_pauses_free(struct ocaml_pauses *pauses);

#endif
