#include "output/line.h"

// Whether the text can stand as it is in a CSV cell and in a JSON string alike.
static bool is_plain(struct gcs_text text) {
    bool plain = text.length < LINE_TEXT_MAX;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        plain &=
            byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != ',' && byte != ';';
    }
    return plain;
}

// Puts `escape` before each of the `special` characters.
static void add_escaped(struct line *line, struct gcs_text text, char escape, const char *special) {
    char safe[LINE_TEXT_MAX];
    for (const char *at = gcs_printable(safe, sizeof safe, text); *at; at++) {
        if (strchr(special, *at))
            *line->end++ = escape;
        *line->end++ = *at;
    }
}

void line_add_csv_text(struct line *line, struct gcs_text text) {
    if (text.length == 0)
        return;
    bool may_be_formula = strchr("=+-@ ", text.bytes[0]) != NULL;
    if (!may_be_formula && is_plain(text)) {
        line_add_bytes(line, text);
        return;
    }
    line_add_bytes(line, may_be_formula ? GCS_TEXT("\"'") : GCS_TEXT("\""));
    add_escaped(line, text, '"', "\"");
    LINE_ADD(line, "\"");
}

void line_add_json_text(struct line *line, struct gcs_text text) {
    LINE_ADD(line, "\"");
    if (text.length > 0 && is_plain(text))
        line_add_bytes(line, text);
    else
        add_escaped(line, text, '\\', "\"\\");
    LINE_ADD(line, "\"");
}
