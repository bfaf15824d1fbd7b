// A file that an output goes to. It is opened before the program starts, so that a bad path costs
// no run, but emptied only when there is something to write, so that a bad command loses nothing.
#ifndef OUTPUT_DESTINATION_H
#define OUTPUT_DESTINATION_H

#include <stdio.h>
#include <sys/stat.h>

#include "system/problem.h"

struct destination {
    const char *path; // for messages
    FILE *file;
    char *buffer;
    struct stat status;
    bool is_standard; // stdout or stderr, which the program may be writing to as well
    bool appends;
    bool created;
    bool begun;
    char *replaced_path; // the real name of a file that each version replaces
    char *version_path;
    int error; // the errno of the first failed write
};

// Makes a closed pipe or a limit on file size an error, not a signal that would cost the other
// outputs. A program that is started later must be given the signal mask from before.
void destinations_survive_failed_writes(void);

// "-" is stdout.
bool destination_open(struct destination *destination, const char *path, bool appends,
                      struct problem *problem);

// Fails if writing would wipe out one of the `inputs`, which end with NULL and need not be files.
bool destination_spares(const struct destination *destination, char *const *inputs,
                        struct problem *problem);
void destination_use_standard(struct destination *destination, FILE *file);

// Whether it is a regular file, and the one that `status` describes.
bool destination_is_file(const struct destination *destination, const struct stat *status);

// Empties the file, the first time. Returns the stream to write to.
FILE *destination_begin(struct destination *destination);

// Has a regular file replaced by each new version in one step, so that no reader sees half of one.
// Fails if its folder does not allow that.
bool destination_plan_versions(struct destination *destination, struct problem *problem);

// The stream for one version, or NULL if it cannot be made.
FILE *destination_start_version(struct destination *destination);
void destination_finish_version(struct destination *destination, FILE *version);

// Call it straight after writing. A stream remembers that a write failed, but only errno says why.
void destination_check(struct destination *destination);

void destination_flush(struct destination *destination);

// False if any write failed. A file that was created and never begun is removed again, and one that
// was removed meanwhile is put back.
bool destination_close(struct destination *destination, struct problem *problem);

#endif
