// The few things in a report that call for action. A healthy run has none.
//
// The rules know no runtime: only the advice comes from its descriptor. docs/figures.md lists the
// thresholds.
#ifndef ANALYSIS_FINDINGS_H
#define ANALYSIS_FINDINGS_H

#include "analysis/trend.h"
#include "core/report.h"

enum { FINDINGS_MAX = 6 };

struct finding {
    const char *name;     // for scripts: "high_gc_share"
    char text[200];       // a sentence with the figure
    char ascii_text[200]; // the same, for a terminal that has no more
    const char *advice;   // a lower-case clause; may be NULL
};

// Returns how many there are, the most telling first.
size_t findings_of(struct finding findings[FINDINGS_MAX], const struct gcs_report *report,
                   const struct trend *trend);

#endif
