#include "cli/style.h"

#include <langinfo.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "system/terminal.h"

struct gcs_style style_for(const struct arguments *arguments, FILE *file) {
    struct winsize window = {0};
    ioctl(fileno(file), TIOCGWINSZ, &window);
    struct gcs_style style = {.unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0,
                              .width = window.ws_col};
    const char *when = option_value(arguments, "color");
    const char *no_colour = getenv("NO_COLOR");
    if (when && strcmp(when, "auto") != 0)
        style.colour = strcmp(when, "always") == 0;
    else
        style.colour = takes_terminal_codes(file) && !(no_colour && no_colour[0]);
    return style;
}
