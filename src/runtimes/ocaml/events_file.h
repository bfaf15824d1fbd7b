// The file in which OCaml 5 keeps a ring of events for each domain, and the settings that make it.
#ifndef RUNTIMES_OCAML_EVENTS_FILE_H
#define RUNTIMES_OCAML_EVENTS_FILE_H

#include <stdint.h>

#define OCAML_START_VARIABLE "OCAML_RUNTIME_EVENTS_START"
#define OCAML_FOLDER_VARIABLE "OCAML_RUNTIME_EVENTS_DIR"
#define OCAML_PRESERVE_VARIABLE "OCAML_RUNTIME_EVENTS_PRESERVE"
#define OCAML_EVENTS_SUFFIX ".events"

// In the path of every file and folder that is ours, and not the user's.
#define OCAML_PRIVATE_MARK "/gcstats-ocaml-"

// Every version has the first of these texts. Only the Runtime_events library has the second.
#define OCAML_FATAL_TEXT "Fatal error: exception %s"
#define OCAML_CURSOR_TEXT "Runtime_events: could not"

enum { OCAML_WORD = 8, OCAML_DOMAINS_MAX = 4096 };

// Offsets are in bytes from the start of the file.
struct ocaml_file_header {
    uint64_t version;
    uint64_t domains;
    uint64_t bounds_size;
    uint64_t ring_bytes;
    uint64_t ring_words;
    uint64_t bounds_offset;
    uint64_t rings_offset;
    uint64_t names_offset; // of user events; 0 in OCaml 5.0
};

// Positions count words and only grow. The writer never waits: it moves `head` and overwrites.
struct ocaml_ring_bounds {
    uint64_t head, tail;
    uint64_t padding[8];
};

#endif
