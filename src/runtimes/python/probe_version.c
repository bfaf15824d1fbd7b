#include "runtimes/python/probe_version.h"

#include <stdio.h>
#include <stdlib.h>

#include "preload/hook.h"

struct python_version python_version;

static long next_number(char **at) {
    long number = strtol(*at, at, 10);
    *at += **at == '.';
    return number;
}

void python_read_version(void) {
    const char *(*get_version)(void) = NULL;
    if (!find_symbols(&(struct wanted_symbol){"Py_GetVersion", &get_version}, 1))
        return;
    const char *banner = get_version();
    struct python_version *version = &python_version;
    snprintf(version->text, sizeof version->text, "%.*s", (int)strcspn(banner, " "), banner);
    char *at = version->text;
    version->major = next_number(&at);
    version->minor = next_number(&at);
    version->micro = next_number(&at);
    if (strstr(banner, "free-threading"))
        version->collector = PYTHON_FREE_THREADED;
    else if (version->major == 3 && version->minor == 14 && version->micro < 5)
        version->collector = PYTHON_INCREMENTAL;
}
