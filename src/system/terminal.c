#include "system/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool takes_terminal_codes(FILE *stream) {
    const char *name = getenv("TERM");
    return isatty(fileno(stream)) && !(name && strcmp(name, "dumb") == 0);
}
