#include "runtimes/ocaml/folder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/procfs.h"
#include "runtimes/ocaml/events_file.h"
#include "runtimes/ocaml/ring_size.h"
#include "system/memory.h"

// A descendant that changes its user aborts unless it can write in the folder. So anyone may, who
// knows its name, and an outer folder that cannot be listed keeps that name to the descendants.
struct ocaml_folder {
    char *outer, *inner;
    char *folder_variable, *parameters_variable;
};

static bool make_folders(struct ocaml_folder *folder, const char *parent) {
    folder->outer = format_text("%s" OCAML_PRIVATE_MARK "XXXXXX", parent);
    if (!mkdtemp(folder->outer))
        return false;
    folder->inner = format_text("%s/XXXXXX", folder->outer);
    return mkdtemp(folder->inner) && chmod(folder->inner, 01733) == 0 &&
           chmod(folder->outer, 0711) == 0;
}

struct ocaml_folder *ocaml_folder_make(struct launch_plan *plan, const char **refusal) {
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/' || ocaml_room_in(parent) == 0)
        parent = ocaml_room_in("/dev/shm") > 0 ? "/dev/shm" : "/tmp";
    struct ocaml_ring_size size;
    *refusal = ocaml_choose_ring_size(&size, ocaml_room_in(parent));
    if (*refusal)
        return NULL;
    struct ocaml_folder *folder = allocate(1, sizeof *folder);
    folder->parameters_variable = format_text("OCAMLRUNPARAM=%s", size.parameters);
    free(size.parameters);
    if (!make_folders(folder, parent)) {
        ocaml_folder_remove(folder);
        *refusal = "no temporary folder could be made for OCaml's event rings";
        return NULL;
    }
    folder->folder_variable = format_text(OCAML_FOLDER_VARIABLE "=%s", folder->inner);
    plan->variables[0] = OCAML_START_VARIABLE "=1";
    // A short program would remove its file before it was opened.
    plan->variables[1] = OCAML_PRESERVE_VARIABLE "=1";
    plan->variables[2] = folder->folder_variable;
    plan->variables[3] = folder->parameters_variable;
    return folder;
}

const char *ocaml_folder_path(const struct ocaml_folder *folder) { return folder->inner; }

static bool has_variable(pid_t pid, const char *variable) {
    int file = gcs_proc_open(pid, "environ");
    if (file < 0)
        return false;
    FILE *environment = must_have(fdopen(file, "r"));
    char *entry = NULL;
    size_t capacity = 0;
    bool found = false;
    while (!found && getdelim(&entry, &capacity, '\0', environment) > 0)
        found = strcmp(entry, variable) == 0;
    free(entry);
    fclose(environment);
    return found;
}

// Any OCaml program that such a process started, or forked, would abort without the folder.
static bool is_needed(const struct ocaml_folder *folder) {
    DIR *processes = opendir("/proc");
    if (!processes)
        return true;
    bool needed = false;
    for (const struct dirent *entry; !needed && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        needed = pid > 0 && has_variable(pid, folder->folder_variable);
    }
    closedir(processes);
    return needed;
}

static void remove_files_in(const char *path) {
    DIR *files = opendir(path);
    if (!files)
        return;
    for (const struct dirent *entry; (entry = readdir(files));)
        unlinkat(dirfd(files), entry->d_name, 0);
    closedir(files);
}

void ocaml_folder_remove(struct ocaml_folder *folder) {
    if (!folder)
        return;
    bool needed = folder->folder_variable && is_needed(folder);
    if (folder->inner)
        remove_files_in(folder->inner);
    if (folder->inner && !needed)
        rmdir(folder->inner);
    rmdir(folder->outer);
    free(folder->outer);
    free(folder->inner);
    free(folder->folder_variable);
    free(folder->parameters_variable);
    free(folder);
}
