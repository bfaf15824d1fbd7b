// A small generational collector, to show libgcstats in use. Each thread has a heap of its own.
//
// Cells are born in a nursery, and a minor collection copies its survivors to the old space. A card
// table finds the old cells that point at young ones. A major collection copies the old space if
// there is room for a second one, and otherwise compacts it where it lies.
#ifndef EXAMPLES_HEAP_H
#define EXAMPLES_HEAP_H

#include <stdbool.h>
#include <stddef.h>

#include <gcstats/gcstats.h>

struct cell {
    struct cell *left, *right;
    struct cell *forward; // the collector's; NULL between collections
    int value;
    bool is_mutable;
};

struct heap_options {
    size_t nursery_bytes;
    size_t old_bytes; // at least twice the nursery
    bool hash_cons;   // major collections merge equal immutable cells
};

struct heap;

// Like every function here, it ends the program if memory runs out.
struct heap *heap_open(struct gcstats *stats, struct heap_options options);
void heap_close(struct heap *heap);

// Any allocation may move every cell. A pointer that must outlive one goes on the stack of roots,
// and is read back through the slot that is returned.
struct cell **heap_push(struct heap *heap, struct cell *cell);
struct cell *heap_pop(struct heap *heap);

struct cell *heap_new(struct heap *heap, int value, struct cell *left, struct cell *right);
struct cell *heap_new_mutable(struct heap *heap, int value);

// `field` is the left or right of the mutable `cell`.
void heap_store(struct heap *heap, struct cell *cell, struct cell **field, struct cell *value);

// A major collection, now.
void heap_collect(struct heap *heap);

#endif
