// Cuts files into pieces, through each of which time only rises.
#ifndef SOURCE_LOG_PIECE_H
#define SOURCE_LOG_PIECE_H

#include "source/log/stamp.h"

struct piece {
    const struct log_file *file;
    int64_t begin, end;
    bool timed;
    struct stamp first, last; // if it is timed
    size_t file_number;       // in the order given

    // Filled in by order_pieces.
    int64_t from, to; // what is left of it without the overlap
    size_t chain;     // the pieces of one run have the same
    bool mid_line;    // it carries on a line of the piece before
};

struct pieces {
    struct piece *list;
    size_t count, capacity;
};

// Adds a file, cut wherever its time falls: at a restart, or where rotated files were joined in the
// wrong order. It samples the file, so it takes the same short time at any size.
void pieces_add_file(struct pieces *pieces, struct log_file *file, size_t file_number);

// Cuts a piece in two between these neighbouring lines.
void pieces_cut(struct pieces *pieces, size_t index, const struct stamp *low,
                const struct stamp *high);

#endif
