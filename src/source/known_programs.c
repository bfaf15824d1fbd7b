#include "source/known_programs.h"

#include "runtimes/table.h"
#include "system/memory.h"

struct known_program {
    dev_t device;
    ino_t inode;
    struct timespec changed;
    const struct runtime *runtime;
};

static const struct known_program *recall(const struct known_programs *known,
                                          const struct stat *file) {
    for (size_t i = 0; i < known->count; i++) {
        const struct known_program *program = &known->programs[i];
        if (program->inode == file->st_ino && program->device == file->st_dev &&
            program->changed.tv_sec == file->st_ctim.tv_sec &&
            program->changed.tv_nsec == file->st_ctim.tv_nsec)
            return program;
    }
    return NULL;
}

bool known_as_no_runtime(const struct known_programs *known, const struct stat *file) {
    const struct known_program *program = recall(known, file);
    return program && !program->runtime;
}

const struct runtime *known_runtime_of(struct known_programs *known, const struct target *target) {
    const struct stat *file = &target->executable->status;
    const struct known_program *program = recall(known, file);
    if (program)
        return program->runtime;
    const struct runtime *runtime = runtime_of(target, false);
    known->programs =
        make_room(known->programs, &known->capacity, known->count, sizeof *known->programs);
    known->programs[known->count++] =
        (struct known_program){file->st_dev, file->st_ino, file->st_ctim, runtime};
    return runtime;
}
