// A private folder for the events of a statically linked program, which no probe can redirect.
#ifndef RUNTIMES_OCAML_FOLDER_H
#define RUNTIMES_OCAML_FOLDER_H

#include "runtimes/runtime.h"

// Makes the folder, and puts in `plan` the variables that turn events on there. NULL, with a
// lower-case clause in `*refusal`, if that could harm the program.
struct ocaml_folder *ocaml_folder_make(struct launch_plan *plan, const char **refusal);

const char *ocaml_folder_path(const struct ocaml_folder *folder);

// Removes all that no surviving descendant needs, and frees `folder`. Takes NULL too.
void ocaml_folder_remove(struct ocaml_folder *folder);

#endif
