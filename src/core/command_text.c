#include "core/command_text.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

bool gcs_is_plain_word(const char *word) {
    static const char needs_no_quotes[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                          "0123456789%+,-./:=@_";
    return word[0] && !word[strspn(word, needs_no_quotes)];
}

const char *gcs_command_line(char *buffer, size_t size, const struct gcs_report *report) {
    char line[1024] = "";
    size_t used = 0;
    for (size_t i = 0; i < report->argc && used < sizeof line; i++) {
        const char *word = report->argv[i];
        // The program's folder would push what matters off the line.
        if (i == 0 && word[0] == '/' && !strchr(word, ' '))
            word = strrchr(word, '/') + 1;
        const char *quote = gcs_is_plain_word(word) ? "" : strchr(word, '\'') ? "\"" : "'";
        used += (size_t)snprintf(line + used, sizeof line - used, "%s%s%s%s", i > 0 ? " " : "",
                                 quote, word, quote);
    }
    for (char *at = line; (at = strpbrk(at, "\n\t")) != NULL;)
        *at = ' ';
    return gcs_printable(buffer, size, gcs_text_of(line));
}

static const char *signal_name(int64_t number) {
    static const struct {
        int number;
        const char *name;
    } names[] = {
#define SIGNAL_ROW(name) {name, #name}
        SIGNAL_ROW(SIGHUP),  SIGNAL_ROW(SIGINT),  SIGNAL_ROW(SIGQUIT), SIGNAL_ROW(SIGILL),
        SIGNAL_ROW(SIGTRAP), SIGNAL_ROW(SIGABRT), SIGNAL_ROW(SIGBUS),  SIGNAL_ROW(SIGFPE),
        SIGNAL_ROW(SIGKILL), SIGNAL_ROW(SIGUSR1), SIGNAL_ROW(SIGSEGV), SIGNAL_ROW(SIGUSR2),
        SIGNAL_ROW(SIGPIPE), SIGNAL_ROW(SIGALRM), SIGNAL_ROW(SIGTERM), SIGNAL_ROW(SIGXCPU),
        SIGNAL_ROW(SIGXFSZ), SIGNAL_ROW(SIGSYS),
#undef SIGNAL_ROW
    };
    for (size_t i = 0; i < GCS_COUNT_OF(names); i++)
        if (names[i].number == number)
            return names[i].name;
    return NULL;
}

struct gcs_string gcs_format_status(const struct gcs_report *report) {
    struct gcs_string status = {""};
    if (signal_name(report->signal))
        snprintf(status.text, sizeof status.text, "killed by %s", signal_name(report->signal));
    else if (report->signal >= 0)
        snprintf(status.text, sizeof status.text, "killed by signal %" PRId64, report->signal);
    else if (report->exit_code >= 0)
        snprintf(status.text, sizeof status.text, "exit %" PRId64, report->exit_code);
    return status;
}
