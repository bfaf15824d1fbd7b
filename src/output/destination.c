#include "output/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "system/executable.h"
#include "system/memory.h"

enum { BUFFER_SIZE = 128 * 1024 };

void destinations_survive_failed_writes(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    sigaddset(&set, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &set, NULL);
}

void destination_use_standard(struct destination *destination, FILE *file) {
    *destination =
        (struct destination){.path = file == stdout ? "standard output" : "standard error",
                             .file = file,
                             .is_standard = true};
    fstat(fileno(file), &destination->status);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// A name for our own stdout or stderr must not empty it, nor write over what the program wrote.
static FILE *standard_stream_named(const char *path) {
    if (strcmp(path, "-") == 0)
        return stdout;
    struct stat named;
    struct stat standard;
    if (stat(path, &named) != 0 || S_ISCHR(named.st_mode))
        return NULL;
    if (fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&named, &standard))
        return stdout;
    return fstat(STDERR_FILENO, &standard) == 0 && is_same_file(&named, &standard) ? stderr : NULL;
}

bool destination_open(struct destination *destination, const char *path, bool appends,
                      struct problem *problem) {
    FILE *standard = standard_stream_named(path);
    if (standard) {
        destination_use_standard(destination, standard);
        return true;
    }
    *destination = (struct destination){.path = path, .appends = appends};
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | (appends ? O_APPEND : 0);
    int file = open(path, flags | O_EXCL, 0666);
    destination->created = file >= 0;
    if (file < 0 && errno == EEXIST)
        file = open(path, flags, 0666);
    if (file < 0)
        return fail(problem, "cannot write to %s: %s", path, strerror(errno));
    fstat(file, &destination->status);
    destination->file = must_have(fdopen(file, "w"));
    // With the usual 4 KiB, system calls are half the cost of a streamed output.
    destination->buffer = must_have(malloc(BUFFER_SIZE));
    setvbuf(destination->file, destination->buffer, _IOFBF, BUFFER_SIZE);
    // With its FILE left out, an option takes the command for it.
    return !S_ISREG(destination->status.st_mode) || !is_program(path) ||
           fail(problem, "will not write over %s, which is a program", path);
}

bool destination_spares(const struct destination *destination, char *const *inputs,
                        struct problem *problem) {
    if (destination->is_standard || destination->appends || destination->status.st_size == 0)
        return true;
    struct stat status;
    for (; *inputs; inputs++)
        if (stat(*inputs, &status) == 0 && destination_is_file(destination, &status))
            return fail(problem, "%s is both an input and an output", *inputs);
    return true;
}

bool destination_is_file(const struct destination *destination, const struct stat *status) {
    return S_ISREG(destination->status.st_mode) && is_same_file(&destination->status, status);
}

static void note_failure(struct destination *destination, bool failed) {
    if (failed && !destination->error)
        destination->error = errno ? errno : EIO;
}

FILE *destination_begin(struct destination *destination) {
    if (!destination->begun && !destination->is_standard && !destination->appends &&
        !destination->replaced_path && S_ISREG(destination->status.st_mode))
        note_failure(destination, ftruncate(fileno(destination->file), 0) != 0);
    destination->begun = true;
    return destination->file;
}

// The suffix keeps a collector that looks for *.prom from reading it.
static int create_version(struct destination *destination) {
    destination->version_path = format_text("%s.XXXXXX", destination->replaced_path);
    return mkostemp(destination->version_path, O_CLOEXEC);
}

static void remove_version(struct destination *destination, bool exists) {
    if (exists)
        unlink(destination->version_path);
    free(destination->version_path);
    destination->version_path = NULL;
}

bool destination_plan_versions(struct destination *destination, struct problem *problem) {
    if (destination->is_standard || !S_ISREG(destination->status.st_mode))
        return true;
    destination->replaced_path = realpath(destination->path, NULL);
    int file = destination->replaced_path ? create_version(destination) : -1;
    if (file < 0)
        fail(problem, "cannot replace %s: %s", destination->path, strerror(errno));
    else
        close(file);
    remove_version(destination, file >= 0);
    return file >= 0;
}

FILE *destination_start_version(struct destination *destination) {
    if (!destination->replaced_path)
        return destination->file;
    int file = create_version(destination);
    note_failure(destination, file < 0 || fchmod(file, destination->status.st_mode & 0777) != 0);
    if (file >= 0)
        return must_have(fdopen(file, "w"));
    remove_version(destination, false);
    return NULL;
}

void destination_finish_version(struct destination *destination, FILE *version) {
    if (!destination->replaced_path)
        return;
    bool failed = ferror(version);
    failed = fclose(version) != 0 || failed ||
             rename(destination->version_path, destination->replaced_path) != 0;
    note_failure(destination, failed);
    remove_version(destination, failed);
}

void destination_check(struct destination *destination) {
    note_failure(destination, ferror_unlocked(destination->file));
}

void destination_flush(struct destination *destination) {
    note_failure(destination, fflush(destination->file) != 0 || ferror(destination->file));
}

// The program may have removed the file, as `make clean` would. Then only our descriptor has it.
static void restore_if_removed(struct destination *destination) {
    int file = fileno(destination->file);
    struct stat now;
    if (!S_ISREG(destination->status.st_mode) || destination->status.st_nlink == 0 ||
        fstat(file, &now) != 0 || now.st_nlink > 0)
        return;
    char *own_name = format_text("/proc/self/fd/%d", file);
    int from = open(own_name, O_RDONLY | O_CLOEXEC);
    int to = open(destination->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, now.st_mode & 0777);
    ssize_t copied = from < 0 || to < 0 ? -1 : 1;
    while (copied > 0)
        copied = sendfile(to, from, NULL, INT_MAX);
    note_failure(destination, copied < 0);
    note_failure(destination, to >= 0 && close(to) != 0);
    close(from);
    free(own_name);
}

bool destination_close(struct destination *destination, struct problem *problem) {
    if (!destination->file)
        return true;
    destination_flush(destination);
    if (destination->begun && !destination->is_standard && !destination->replaced_path)
        restore_if_removed(destination);
    if (!destination->is_standard)
        note_failure(destination, fclose(destination->file) != 0);
    destination->file = NULL;
    free(destination->buffer);
    free(destination->replaced_path);
    if (destination->created && !destination->begun)
        unlink(destination->path);
    return !destination->error ||
           fail(problem, "cannot write to %s: %s", destination->path, strerror(destination->error));
}
