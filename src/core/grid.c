#include "core/grid.h"

#include <stdlib.h>

enum { GRID_INDENT = 2, GRID_GAP = 3, CUT_TEXT_MIN = 16 };

static int64_t line_width(struct gcs_style style) {
    return style.width > 0 ? (int64_t)style.width : GCS_PAGE_WIDTH;
}

// Prose is harder to read in long lines, however wide the terminal.
static size_t prose_width(struct gcs_style style) {
    return (size_t)gcs_min(line_width(style), GCS_PAGE_WIDTH);
}

size_t gcs_room_beside(size_t used, struct gcs_style style) {
    int64_t room = line_width(style) - (int64_t)used;
    return (size_t)gcs_min(gcs_max(room, CUT_TEXT_MIN), GCS_CUT_TEXT_MAX);
}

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
    char safe[GCS_CUT_TEXT_MAX + 1];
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

struct grid_spacing {
    size_t widths[GCS_GRID_COLUMNS_MAX];
    size_t gap;
};

// Where a column begins.
static size_t column_start(const struct grid_spacing *spacing, size_t column) {
    size_t start = GRID_INDENT;
    for (size_t i = 0; i < column; i++)
        start += spacing->widths[i] > 0 ? spacing->widths[i] + spacing->gap : 0;
    return start;
}

static struct grid_spacing space_grid(const struct gcs_grid *grid, struct gcs_style style) {
    struct grid_spacing spacing = {.gap = GRID_GAP};
    for (size_t column = 0; column < grid->column_count; column++)
        spacing.widths[column] = column_width(grid, column);
    if ((int64_t)column_start(&spacing, grid->column_count) - GRID_GAP > line_width(style))
        spacing.gap--;
    size_t last = grid->column_count - 1;
    size_t room = gcs_room_beside(column_start(&spacing, last), style);
    if (grid->cuts_last && spacing.widths[last] > room)
        spacing.widths[last] = room;
    return spacing;
}

static void print_grid_row(const struct gcs_grid *grid, FILE *out,
                           const struct grid_spacing *spacing, const char *const *cells) {
    // Spaces wait until text follows them, so that no line ends in any.
    size_t spaces = GRID_INDENT;
    for (size_t column = 0; column < grid->column_count; column++) {
        size_t width = spacing->widths[column];
        if (width == 0)
            continue;
        char cut[GCS_CUT_TEXT_MAX + 1];
        const char *cell = cells[column] ? cells[column] : "";
        if (gcs_text_width(cell) > width)
            cell = gcs_printable(cut, width + 1, gcs_text_of(cell));
        size_t padding = width - gcs_text_width(cell);
        bool left = grid->columns[column].left;
        spaces += left ? 0 : padding;
        if (cell[0]) {
            fprintf(out, "%*s%s", (int)spaces, "", cell);
            spaces = 0;
        }
        spaces += (left ? padding : 0) + spacing->gap;
    }
}

static void print_grid_rows(const struct gcs_grid *grid, FILE *out, struct gcs_style style) {
    struct grid_spacing spacing = space_grid(grid, style);
    const char *headings[GCS_GRID_COLUMNS_MAX];
    bool headed = false;
    for (size_t column = 0; column < grid->column_count; column++) {
        headings[column] = grid->columns[column].heading;
        headed |= headings[column] != NULL;
    }
    if (headed) {
        fputs(gcs_dim(style), out);
        print_grid_row(grid, out, &spacing, headings);
        fprintf(out, "%s\n", gcs_plain(style));
    }
    for (size_t i = 0; i + grid->column_count <= grid->cell_count; i += grid->column_count) {
        print_grid_row(grid, out, &spacing, (const char *const *)&grid->cells[i]);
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
}

enum { ITEM_INDENT = 13, ITEM_GAP = 3 };

size_t gcs_items_room(const struct gcs_items *line) {
    return (size_t)gcs_excess((int64_t)prose_width(line->style), (int64_t)line->used + ITEM_GAP);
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

void gcs_print_wrapped(FILE *out, const char *lead, const char *text, struct gcs_style style) {
    size_t indent = gcs_text_width(lead);
    size_t used = indent;
    fputs(lead, out);
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        char word[1024];
        size_t width =
            gcs_text_width(gcs_printable(word, sizeof word, (struct gcs_text){text, length}));
        if (used > indent && used + 1 + width > prose_width(style)) {
            fprintf(out, "\n%*s", (int)indent, "");
            used = indent;
        }
        fprintf(out, "%s%s", used > indent ? " " : "", word);
        used += width + (used > indent);
        text += length;
    }
    fputc('\n', out);
}
