#include "system/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/field.h"
#include "core/text.h"
#include "system/terminal.h"

enum { BAR_WIDTH = 24, LINE_WIDTH = 80 };

struct progress progress_start(int64_t delay) {
    return (struct progress){.next_draw =
                                 takes_terminal_codes(stderr) ? gcs_now() + delay : INT64_MAX};
}

void progress_show(struct progress *progress, double done, const char *label) {
    if (progress->next_draw == INT64_MAX || gcs_now() < progress->next_draw)
        return;
    progress->next_draw = gcs_now() + 100 * GCS_MILLISECOND;
    progress->drawn = true;
    char bar[BAR_WIDTH + 16] = "";
    if (done >= 0) {
        done = done < 1 ? done : 1;
        snprintf(bar, sizeof bar, "[%-*.*s] %3d%%  ", BAR_WIDTH, (int)(done * BAR_WIDTH),
                 "########################", (int)(100 * done));
    }
    char text[2 * LINE_WIDTH];
    snprintf(text, sizeof text, "%s%s", bar, label);
    // A line that wrapped could not be wiped.
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    char line[LINE_WIDTH];
    size_t size = window.ws_col >= 4 ? (size_t)gcs_min(window.ws_col, LINE_WIDTH) : LINE_WIDTH;
    fprintf(stderr, "\r%s\033[K", gcs_printable(line, size, gcs_text_of(text)));
    fflush(stderr);
}

void progress_clear(struct progress *progress) {
    if (!progress->drawn)
        return;
    progress->drawn = false;
    fputs("\r\033[K", stderr);
    fflush(stderr);
}
