#include "source/program.h"

#include <errno.h>
#include <fcntl.h>

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/channel.h"
#include "source/preload_path.h"
#include "system/memory.h"

char *program_find(const char *name) {
    if (strchr(name, '/'))
        return must_have(strdup(name));
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        char *path = format_text("%.*s%s%s", length, folder, length > 0 ? "/" : "", name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
        free(path);
        folder += length;
        if (!*folder)
            return NULL;
    }
}

// Ours, then the user's own. A second copy of ours, from an outer gcstats, would hook twice.
static void set_preload(const char *ours) {
    const char *inherited = getenv("LD_PRELOAD");
    char *value = must_have(strdup(ours));
    char *rest = must_have(strdup(inherited ? inherited : ""));
    for (char *at = rest, *entry = NULL; (entry = strsep(&at, ": ")) != NULL;) {
        if (!entry[0] || strstr(entry, PRELOAD_STEM))
            continue;
        char *longer = format_text("%s:%s", value, entry);
        free(value);
        value = longer;
    }
    setenv("LD_PRELOAD", value, 1);
    free(value);
    free(rest);
}

static void set_variables(const struct program *program) {
    set_preload(program->preload);
    setenv(GCS_CHANNEL_VARIABLE, program->channel_address, 1);
    // The preloaded library says this too, but a program's own defaults would win over it.
    const char *options = getenv("ASAN_OPTIONS");
    char *value =
        format_text("verify_asan_link_order=0%s%s", options ? ":" : "", options ? options : "");
    setenv("ASAN_OPTIONS", value, 1);
    free(value);
    for (size_t i = 0; i < PLAN_WORDS_MAX && program->plan->variables[i]; i++)
        putenv((char *)program->plan->variables[i]);
}

pid_t program_start(const struct program *program) {
    // The pipe closes on a successful exec, and carries errno after a failed one.
    int outcome[2];
    if (pipe2(outcome, O_CLOEXEC) != 0)
        return -1;
    pid_t pid = fork();
    int error = pid < 0 ? errno : 0;
    if (pid == 0) {
        set_variables(program);
        gate_enter(program->gate);
        signals_restore(program->signals);
        execvp(program->file, program->plan->argv);
        error = errno;
        _exit(write(outcome[1], &error, sizeof error) < 0 ? 126 : 127);
    }
    close(outcome[1]);
    gate_catch(program->gate, pid, program->signals->ready);
    if (pid > 0 && read(outcome[0], &error, sizeof error) > 0)
        waitpid(pid, NULL, 0);
    close(outcome[0]);
    errno = error;
    return error ? -1 : pid;
}
