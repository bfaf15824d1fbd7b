// How large OCaml's rings can be without harm to the program. The probe and the launcher share
// this.
#ifndef RUNTIMES_OCAML_RING_SIZE_H
#define RUNTIMES_OCAML_RING_SIZE_H

#include <stdbool.h>
#include <stdint.h>

enum { OCAML_DEFAULT_RING_SETTING = 16 };

struct ocaml_ring_size {
    uint64_t file_bytes;
    uint64_t setting, users_setting; // e=, with gcstats and without
    char *parameters; // malloc'd: the user's OCAMLRUNPARAM, with the rings' size added
};

// `room` is the most that the file may take. Returns why no size will do, or else NULL.
const char *ocaml_choose_ring_size(struct ocaml_ring_size *size, uint64_t room);

// The room that the rings may take in a folder; 0 if there is too little, or no such folder.
uint64_t ocaml_room_in(const char *folder);

// Making a larger file than this raises a fatal signal.
uint64_t ocaml_file_size_limit(void);

// Whether the user, and not gcstats, has set this variable of the runtime's events.
bool ocaml_user_has_set(const char *variable);

#endif
