#include "output/html/template.h"

#include <stdlib.h>

#include "core/text.h"
#include "system/memory.h"

const char *html_write_until_slot(FILE *out, const char *page) {
    static const char marker[] = "<!--slot-->";
    const char *slot = strstr(page, marker);
    size_t length = slot ? (size_t)(slot - page) : strlen(page);
    fwrite(page, 1, length, out);
    return page + length + (slot ? strlen(marker) : 0);
}

void html_write_text(FILE *out, const char *text) {
    size_t size = 4 * strlen(text) + 4;
    char *safe = allocate(size, 1);
    for (const char *at = gcs_printable(safe, size, gcs_text_of(text)); *at; at++)
        if (strchr("<>&\"'", *at))
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    free(safe);
}
