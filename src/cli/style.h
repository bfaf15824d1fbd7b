// How text should look where it is going.
#ifndef CLI_STYLE_H
#define CLI_STYLE_H

#include <stdio.h>

#include "cli/arguments.h"
#include "core/format.h"

// By --color, NO_COLOR, the terminal and the locale.
struct gcs_style style_for(const struct arguments *arguments, FILE *file);

#endif
