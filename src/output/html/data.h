// What the page is drawn from, as JSON that is safe inside a script element. data.d.ts describes
// it.
#ifndef OUTPUT_HTML_DATA_H
#define OUTPUT_HTML_DATA_H

#include <stdio.h>

#include "analysis/run.h"
#include "analysis/timeline.h"

// A page shows at most this many processes: those that spent most in GC.
enum { PAGE_PROCESSES_MAX = 100 };

// `timelines` go by the number of the process. Those of the processes shown are thinned.
void write_page_data(FILE *out, const struct run *run, struct timeline *const *timelines);

#endif
