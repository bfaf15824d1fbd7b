#include "heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS_PER_CARD = 16, ROOTS_MAX = 256, GROWTH = 3 };

// The cells from `start` up to `next` are in use.
struct space {
    struct cell *start, *next, *end;
};

struct heap {
    struct space nursery, old;
    struct cell *arena;    // the old space moves about between here and its `end`
    struct cell *touched;  // how far the arena has ever been used
    ptrdiff_t major_after; // cells in the old space
    bool *cards;
    bool hash_cons;
    struct cell *roots[ROOTS_MAX];
    size_t root_count;

    struct gcstats_recorder *recorder;
    int minor, copying, mark_compact;
    int cards_marked, bytes_scanned, bytes_hash_consed;
};

static void require(bool condition, const char *complaint) {
    if (condition)
        return;
    fprintf(stderr, "heap: %s\n", complaint);
    exit(1);
}

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require(memory, "out of memory");
    return memory;
}

static int64_t bytes(ptrdiff_t cells) { return cells * (int64_t)sizeof(struct cell); }
static ptrdiff_t used(struct space space) { return space.next - space.start; }
static ptrdiff_t capacity(struct space space) { return space.end - space.start; }

static int64_t in_use(const struct heap *heap) {
    return bytes(used(heap->nursery) + used(heap->old));
}

static bool holds(struct space space, const struct cell *cell) {
    return (uintptr_t)cell >= (uintptr_t)space.start && (uintptr_t)cell < (uintptr_t)space.next;
}

static size_t card_of(const struct heap *heap, const struct cell *cell) {
    return (size_t)(cell - heap->arena) / CELLS_PER_CARD;
}

// ---- Copying, after Cheney

static void evacuate(struct cell **slot, struct space from, struct space *to) {
    struct cell *cell = *slot;
    if (!holds(from, cell))
        return;
    if (!cell->forward) {
        *to->next = *cell;
        cell->forward = to->next++;
    }
    *slot = cell->forward;
}

// Copies all that the roots, or the cells of `to` from `scan` on, can reach in `from`.
static void copy_reachable(struct heap *heap, struct space from, struct space *to,
                           struct cell *scan) {
    for (size_t i = 0; i < heap->root_count; i++)
        evacuate(&heap->roots[i], from, to);
    for (; scan < to->next; scan++) {
        evacuate(&scan->left, from, to);
        evacuate(&scan->right, from, to);
    }
}

static void scan_marked_cards(struct heap *heap) {
    struct space old = heap->old;
    bool *card = &heap->cards[card_of(heap, old.start)];
    bool *end = &heap->cards[card_of(heap, old.next) + 1];
    while ((card = memchr(card, true, (size_t)(end - card))) != NULL) {
        *card = false;
        struct cell *first = heap->arena + (card - heap->cards) * CELLS_PER_CARD;
        struct cell *start = first > old.start ? first : old.start;
        struct cell *cell = start;
        for (; cell < old.next && cell - first < CELLS_PER_CARD; cell++) {
            evacuate(&cell->left, heap->nursery, &heap->old);
            evacuate(&cell->right, heap->nursery, &heap->old);
        }
        gcstats_count(heap->recorder, heap->cards_marked, 1);
        gcstats_count(heap->recorder, heap->bytes_scanned, bytes(cell - start));
    }
}

// ---- Sliding compaction. A cell is marked by giving it any `forward`.

static void mark(struct cell *cell) {
    for (; cell && !cell->forward; cell = cell->right) {
        cell->forward = cell;
        mark(cell->left);
    }
}

static struct cell *forwarded(struct cell *cell) { return cell ? cell->forward : NULL; }

static void mark_and_compact(struct heap *heap) {
    struct space from = heap->old;
    heap->old.start = heap->old.next = heap->arena;
    for (size_t i = 0; i < heap->root_count; i++)
        mark(heap->roots[i]);
    for (struct cell *cell = from.start; cell < from.next; cell++)
        if (cell->forward)
            cell->forward = heap->old.next++;

    for (size_t i = 0; i < heap->root_count; i++)
        heap->roots[i] = forwarded(heap->roots[i]);
    for (struct cell *cell = from.start; cell < from.next; cell++)
        if (cell->forward) {
            cell->left = forwarded(cell->left);
            cell->right = forwarded(cell->right);
        }
    for (struct cell *cell = from.start; cell < from.next; cell++) {
        struct cell *home = cell->forward;
        cell->forward = NULL;
        if (home)
            *home = *cell;
    }
}

// ---- Hash-consing. Pointers to equal cells are aimed at one of them, and the rest become garbage.

struct table {
    struct cell **cells;
    size_t size;
};

static struct cell *find_or_add(struct table table, struct cell *cell) {
    size_t hash = ((uintptr_t)cell->left * 31 + (uintptr_t)cell->right) * 31 + (size_t)cell->value;
    for (;; hash++) {
        struct cell **slot = &table.cells[hash % table.size];
        if (!*slot)
            *slot = cell;
        if ((*slot)->left == cell->left && (*slot)->right == cell->right &&
            (*slot)->value == cell->value)
            return *slot;
    }
}

static struct cell *share(struct heap *heap, struct table table, struct cell *cell) {
    if (!cell || cell->forward)
        return forwarded(cell);
    cell->forward = cell;
    cell->left = share(heap, table, cell->left);
    cell->right = share(heap, table, cell->right);
    if (!cell->is_mutable)
        cell->forward = find_or_add(table, cell);
    if (cell->forward != cell)
        gcstats_count(heap->recorder, heap->bytes_hash_consed, bytes(1));
    return cell->forward;
}

static void share_equal_cells(struct heap *heap) {
    size_t size = 2 * (size_t)used(heap->old) + 1;
    struct table table = {zeroed(size, sizeof(struct cell *)), size};
    for (size_t i = 0; i < heap->root_count; i++)
        heap->roots[i] = share(heap, table, heap->roots[i]);
    for (struct cell *cell = heap->old.start; cell < heap->old.next; cell++)
        cell->forward = NULL;
    free(table.cells);
}

// ---- Collections

// Allocation is recorded a nursery at a time, so it costs the allocator nothing.
static void record_nursery(const struct heap *heap) {
    gcstats_allocated_buffer(heap->recorder, (uint64_t)bytes(used(heap->nursery)),
                             used(heap->nursery));
}

static void record_peaks(struct heap *heap) {
    if (heap->old.next > heap->touched)
        heap->touched = heap->old.next;
    int64_t held = bytes(capacity(heap->nursery) + (heap->touched - heap->arena));
    gcstats_peak(heap->recorder, GCSTATS_MEMORY, held);
    gcstats_peak(heap->recorder, GCSTATS_SLOP, held - in_use(heap));
    gcstats_peak(heap->recorder, GCSTATS_STACK, (int64_t)(heap->root_count * sizeof(void *)));
}

static void collect_minor(struct heap *heap, const char *cause, unsigned flags) {
    record_nursery(heap);
    gcstats_begin(heap->recorder, heap->minor, cause, flags, in_use(heap));
    struct cell *survivors = heap->old.next;
    scan_marked_cards(heap);
    copy_reachable(heap, heap->nursery, &heap->old, survivors);
    heap->nursery.next = heap->nursery.start;
    int64_t promoted = bytes(heap->old.next - survivors);
    gcstats_moved(heap->recorder, promoted, promoted);
    record_peaks(heap);
    gcstats_end(heap->recorder, in_use(heap));
}

// Where a copy of the whole old space would fit, with room to empty the nursery after it; or NULL.
static struct cell *room_for_copy(const struct heap *heap) {
    struct space old = heap->old;
    if (old.start - heap->arena >= used(old))
        return heap->arena;
    return old.end - old.next >= used(old) + capacity(heap->nursery) ? old.next : NULL;
}

// The nursery is empty, and no card is marked.
static void collect_major(struct heap *heap, const char *cause, unsigned flags) {
    struct cell *room = room_for_copy(heap);
    gcstats_begin(heap->recorder, room ? heap->copying : heap->mark_compact, cause, flags,
                  in_use(heap));
    if (heap->hash_cons)
        share_equal_cells(heap);
    if (room) {
        struct space from = heap->old;
        heap->old.start = heap->old.next = room;
        copy_reachable(heap, from, &heap->old, room);
    } else {
        mark_and_compact(heap);
    }
    heap->major_after = GROWTH * used(heap->old) + capacity(heap->nursery);
    gcstats_moved(heap->recorder, bytes(used(heap->old)), 0);
    record_peaks(heap);
    gcstats_end(heap->recorder, in_use(heap));
}

static bool nursery_would_fit(const struct heap *heap) {
    return heap->old.end - heap->old.next >= capacity(heap->nursery);
}

static void collect(struct heap *heap, unsigned flags) {
    bool forced = flags & GCSTATS_FORCED;
    collect_minor(heap, forced ? "requested" : "nursery full", flags);
    if (forced || used(heap->old) > heap->major_after || !nursery_would_fit(heap))
        collect_major(heap, forced ? "requested" : "old space full", flags);
    require(nursery_would_fit(heap), "the live cells do not fit in the old space");
}

void heap_collect(struct heap *heap) { collect(heap, GCSTATS_FORCED); }

// ---- What the program calls

struct heap *heap_open(struct gcstats *stats, struct heap_options options) {
    size_t young = options.nursery_bytes / sizeof(struct cell);
    size_t old = options.old_bytes / sizeof(struct cell);
    require(young > 0 && old / 2 >= young, "the old space must be at least twice the nursery");
    struct cell *nursery = zeroed(young, sizeof *nursery);
    struct cell *arena = zeroed(old, sizeof *arena);
    struct heap *heap = zeroed(1, sizeof *heap);
    *heap = (struct heap){
        .nursery = {nursery, nursery, nursery + young},
        .old = {arena, arena, arena + old},
        .arena = arena,
        .touched = arena,
        .major_after = (ptrdiff_t)young,
        .cards = zeroed(old / CELLS_PER_CARD + 1, sizeof(bool)),
        .hash_cons = options.hash_cons,
        .recorder = gcstats_recorder_open(stats),
    };
    heap->copying = gcstats_kind(stats, "copying", GCSTATS_MAJOR);
    heap->mark_compact = gcstats_kind(stats, "mark-compact", GCSTATS_MAJOR | GCSTATS_COMPACTING);
    heap->minor = gcstats_kind(stats, "minor", 0);
    heap->cards_marked = gcstats_counter(stats, "cards_marked");
    heap->bytes_scanned = gcstats_counter(stats, "bytes_scanned");
    heap->bytes_hash_consed = gcstats_counter(stats, "bytes_hash_consed");
    return heap;
}

void heap_close(struct heap *heap) {
    record_nursery(heap);
    gcstats_peak(heap->recorder, GCSTATS_HEAP, in_use(heap));
    gcstats_recorder_close(heap->recorder);
    free(heap->nursery.start);
    free(heap->arena);
    free(heap->cards);
    free(heap);
}

struct cell **heap_push(struct heap *heap, struct cell *cell) {
    require(heap->root_count < ROOTS_MAX, "too many roots");
    heap->roots[heap->root_count] = cell;
    return &heap->roots[heap->root_count++];
}

struct cell *heap_pop(struct heap *heap) {
    return heap->roots[--heap->root_count];
}

struct cell *heap_new(struct heap *heap, int value, struct cell *left, struct cell *right) {
    if (heap->nursery.next == heap->nursery.end) {
        heap_push(heap, left);
        heap_push(heap, right);
        collect(heap, 0);
        right = heap_pop(heap);
        left = heap_pop(heap);
    }
    *heap->nursery.next = (struct cell){.left = left, .right = right, .value = value};
    return heap->nursery.next++;
}

struct cell *heap_new_mutable(struct heap *heap, int value) {
    struct cell *cell = heap_new(heap, value, NULL, NULL);
    cell->is_mutable = true;
    return cell;
}

void heap_store(struct heap *heap, struct cell *cell, struct cell **field, struct cell *value) {
    *field = value;
    if (holds(heap->old, cell))
        heap->cards[card_of(heap, cell)] = true;
}
