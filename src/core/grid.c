#include "core/grid.h"

#include <stdlib.h>

void gcs_grid_add(struct gcs_grid *grid, const char *text) {
    if (grid->cell_count == grid->capacity) {
        size_t capacity = 2 * grid->capacity + 64;
        char **cells = realloc(grid->cells, capacity * sizeof *cells);
        if (!cells) {
            grid->failed = true;
            return;
        }
        grid->cells = cells;
        grid->capacity = capacity;
    }
    char safe[256];
    char *cell = strdup(gcs_printable(safe, sizeof safe, gcs_text_of(text)));
    grid->failed |= !cell;
    grid->cells[grid->cell_count++] = cell;
}

static bool is_blank_cell(const char *cell) { return !cell[0] || strcmp(cell, "-") == 0; }

// 0 for a column that is left out.
static size_t column_width(const struct gcs_grid *grid, size_t column) {
    const char *heading = grid->columns[column].heading;
    size_t width = heading ? gcs_text_width(heading) : 0;
    bool used = false;
    for (size_t i = column; i < grid->cell_count; i += grid->column_count) {
        used |= !is_blank_cell(grid->cells[i]);
        if (gcs_text_width(grid->cells[i]) > width)
            width = gcs_text_width(grid->cells[i]);
    }
    if (!used)
        return 0;
    return width > grid->columns[column].width ? width : grid->columns[column].width;
}

static void print_grid_row(const struct gcs_grid *grid, FILE *out, const size_t *widths,
                           const char *const *cells) {
    // Spaces wait until text follows them, so that no line ends in any.
    size_t spaces = 2;
    for (size_t column = 0; column < grid->column_count; column++) {
        if (widths[column] == 0)
            continue;
        const char *cell = cells[column] ? cells[column] : "";
        size_t padding = widths[column] - gcs_text_width(cell);
        bool left = grid->columns[column].left;
        spaces += left ? 0 : padding;
        if (cell[0]) {
            fprintf(out, "%*s%s", (int)spaces, "", cell);
            spaces = 0;
        }
        spaces += (left ? padding : 0) + 3;
    }
}

static void print_grid_rows(const struct gcs_grid *grid, FILE *out, struct gcs_style style) {
    size_t widths[GCS_GRID_COLUMNS_MAX];
    const char *headings[GCS_GRID_COLUMNS_MAX];
    bool headed = false;
    for (size_t column = 0; column < grid->column_count; column++) {
        widths[column] = column_width(grid, column);
        headings[column] = grid->columns[column].heading;
        headed |= headings[column] != NULL;
    }
    if (headed) {
        fputs(gcs_dim(style), out);
        print_grid_row(grid, out, widths, headings);
        fprintf(out, "%s\n", gcs_plain(style));
    }
    for (size_t i = 0; i + grid->column_count <= grid->cell_count; i += grid->column_count) {
        print_grid_row(grid, out, widths, (const char *const *)&grid->cells[i]);
        fputc('\n', out);
    }
}

void gcs_grid_print(struct gcs_grid *grid, FILE *out, struct gcs_style style) {
    if (grid->failed)
        fputs("  (no memory for this table)\n", out);
    else if (grid->cell_count > 0)
        print_grid_rows(grid, out, style);
    for (size_t i = 0; i < grid->cell_count; i++)
        free(grid->cells[i]);
    free(grid->cells);
    *grid = (struct gcs_grid){.columns = grid->columns, .column_count = grid->column_count};
}

void gcs_print_wrapped(FILE *out, const char *lead, const char *text) {
    size_t indent = gcs_text_width(lead);
    size_t used = indent;
    fputs(lead, out);
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        char word[1024];
        size_t width =
            gcs_text_width(gcs_printable(word, sizeof word, (struct gcs_text){text, length}));
        if (used > indent && used + 1 + width > GCS_PAGE_WIDTH) {
            fprintf(out, "\n%*s", (int)indent, "");
            used = indent;
        }
        fprintf(out, "%s%s", used > indent ? " " : "", word);
        used += width + (used > indent);
        text += length;
    }
    fputc('\n', out);
}
