// Reads the rings of an events file as one sequence of items, in time order. The file may be in
// use, and nothing in it is trusted.
#ifndef RUNTIMES_OCAML_RINGS_H
#define RUNTIMES_OCAML_RINGS_H

#include <stdbool.h>
#include <stddef.h>

#include "runtimes/ocaml/decoder.h"
#include "runtimes/ocaml/events_file.h"

// An implementation has this as its first member.
struct ocaml_file {
    // False unless all of it could be read.
    bool (*read)(struct ocaml_file *file, uint64_t offset, void *buffer, size_t length);
};

bool ocaml_header_is_valid(const struct ocaml_file_header *header);

// NULL while the file has no valid header.
struct ocaml_rings *ocaml_rings_open(struct ocaml_file *file, struct ocaml_decoder *decoder);

// Passes over all that has been written so far.
void ocaml_rings_skip(struct ocaml_rings *rings);

// Gives the decoder what is new. Returns the most bytes that any one ring had.
uint64_t ocaml_rings_read(struct ocaml_rings *rings);

// The bytes in one ring.
uint64_t ocaml_rings_capacity(const struct ocaml_rings *rings);

// Takes NULL too.
void ocaml_rings_close(struct ocaml_rings *rings);

#endif
