// Aligned columns, lines of items and wrapped paragraphs for a terminal.
#ifndef GCS_GRID_H
#define GCS_GRID_H

#include <stdio.h>

#include "core/format.h"

enum { GCS_GRID_COLUMNS_MAX = 16, GCS_PAGE_WIDTH = 80, GCS_CUT_TEXT_MAX = 255 };

// What is left of a line for text that can be cut, when other things take `used` columns of it. It
// is never too little to be of use, and at most GCS_CUT_TEXT_MAX.
size_t gcs_room_beside(size_t used, struct gcs_style style);

struct gcs_column {
    const char *heading; // NULL in every column leaves out the row of headings
    bool left;           // aligned to the left, not the right
    size_t width;        // at least
};

// Set the first three, and leave the rest zero.
struct gcs_grid {
    const struct gcs_column *columns;
    size_t column_count;
    bool cuts_last; // the last column is cut to fit the line
    char **cells;
    size_t cell_count, capacity;
    bool failed;
};

// Adds the next cell, row by row. The text is copied, and made safe to print.
void gcs_grid_add(struct gcs_grid *grid, const char *text);

// Prints the rows, indented, and frees them. A column with only "-" or "" in it is left out.
void gcs_grid_print(struct gcs_grid *grid, FILE *out, struct gcs_style style);

// A line of short items after a label, folded when it grows too long.
struct gcs_items {
    FILE *out;
    const char *label;
    struct gcs_style style;
    size_t used;
};

// An item is one or two pieces of printable text.
void gcs_items_add(struct gcs_items *line, const char *first, const char *second);

// The width of the widest item that would not fold the line.
size_t gcs_items_room(const struct gcs_items *line);

// Ends the line, if it had any items, and makes ready for one with the `next` label.
void gcs_items_end(struct gcs_items *line, const char *next);

// Prints any text safely, wrapped at spaces, after `lead` and with later lines indented as far.
void gcs_print_wrapped(FILE *out, const char *lead, const char *text, struct gcs_style style);

#endif
