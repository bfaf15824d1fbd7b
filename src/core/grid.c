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

enum { ITEM_INDENT = 13, ITEM_GAP = 3 };

size_t gcs_items_room(const struct gcs_items *line) {
    return (size_t)gcs_excess(GCS_PAGE_WIDTH - ITEM_GAP, (int64_t)line->used);
}

void gcs_items_add(struct gcs_items *line, const char *first, const char *second) {
    size_t width = gcs_text_width(first) + (second[0] ? 1 + gcs_text_width(second) : 0);
    if (line->used == 0) {
        fprintf(line->out, "  %s%-*s%s", gcs_dim(line->style), ITEM_INDENT - 2, line->label,
                gcs_plain(line->style));
        line->used = ITEM_INDENT;
    } else if (width > gcs_items_room(line)) {
        fprintf(line->out, "\n%*s", ITEM_INDENT, "");
        line->used = ITEM_INDENT;
    } else {
        fprintf(line->out, "%*s", ITEM_GAP, "");
        line->used += ITEM_GAP;
    }
    fprintf(line->out, "%s%s%s", first, second[0] ? " " : "", second);
    line->used += width;
}

void gcs_items_end(struct gcs_items *line, const char *next) {
    if (line->used > 0)
        fputc('\n', line->out);
    line->used = 0;
    line->label = next;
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
