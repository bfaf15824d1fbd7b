// Filling in a page. Pages are real HTML files, with a slot marked <!--slot--> wherever gcstats
// writes something.
#ifndef OUTPUT_HTML_TEMPLATE_H
#define OUTPUT_HTML_TEMPLATE_H

#include <stdio.h>

// Writes the page up to its next slot, or to its end, and returns what follows.
const char *html_write_until_slot(FILE *out, const char *page);

// Writes any text so that it stays text, in an element or a quoted attribute.
void html_write_text(FILE *out, const char *text);

#endif
