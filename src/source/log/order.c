#include "source/log/order.h"

#include <stdlib.h>

#include "core/clock.h"
#include "system/memory.h"

enum {
    RIVALS_MAX = 64,   // how many of the latest runs a piece is tried against
    NESTING_MAX = 256, // with more pieces than this, none is looked for inside another
    SERIAL_SLACK = 8,  // concurrent cycles take numbers too
    PROOF_SIZE = 1024, // this many equal bytes show that two files overlap
};

static const int64_t CANNOT_FOLLOW = INT64_MAX;

size_t rotation_stem(const char *name) {
    static const char *const endings[] = {".gz", ".zst", ".xz", ".bz2", ".lz4", ".current"};
    size_t length = strlen(name);
    for (size_t i = 0; i < GCS_COUNT_OF(endings); i++) {
        size_t ending = strlen(endings[i]);
        if (length > ending && memcmp(name + length - ending, endings[i], ending) == 0)
            length -= ending;
    }
    size_t stem = length;
    while (stem > 0 && name[stem - 1] >= '0' && name[stem - 1] <= '9')
        stem--;
    return stem > 0 && stem < length && strchr(".-", name[stem - 1]) ? stem - 1 : length;
}

bool same_rotation(const char *name, const char *other_name) {
    return gcs_text_equal((struct gcs_text){name, rotation_stem(name)},
                          (struct gcs_text){other_name, rotation_stem(other_name)});
}

static bool has_origin(const struct stamp *stamp) { return stamp->calendar > stamp->key; }

// How far apart the two lines put the start of their process; 0 if they do not say.
static int64_t origin_gap(const struct stamp *a, const struct stamp *b) {
    if (!has_origin(a) || !has_origin(b))
        return 0;
    return llabs((a->calendar - a->key) - (b->calendar - b->key));
}

static bool may_be_one_run(const struct stamp *a, const struct stamp *b) {
    // The calendar is steered, so it drifts from the uptime.
    int64_t drift = 50 * GCS_MILLISECOND + llabs(a->key - b->key) / 100;
    return (a->pid < 0 || b->pid < 0 || a->pid == b->pid) && origin_gap(a, b) <= drift;
}

static bool are_comparable(const struct piece *a, const struct piece *b) {
    return a->timed && b->timed && a->file->format == b->file->format &&
           a->file->has_no_clock == b->file->has_no_clock && may_be_one_run(&a->last, &b->first);
}

// How badly `piece` would follow the line `last` of `before`; the least is the best.
static int64_t misfit(const struct piece *before, const struct stamp *last,
                      const struct piece *piece) {
    const struct stamp *first = &piece->first;
    // A thread may be held up between reading the clock and writing its line.
    int64_t shorter = gcs_min(last->key - before->first.key, piece->last.key - first->key);
    bool are_siblings = same_rotation(before->file->name, piece->file->name);
    int64_t delay = gcs_max(shorter / 2, are_siblings ? last->key / 4 : 0);
    int64_t slack = gcs_max(STAMP_SLACK, gcs_min(delay, GCS_SECOND));
    if (first->key < last->key - slack || (last->finishes && piece->last.key > last->key + slack))
        return CANNOT_FOLLOW;
    int64_t gap = llabs(first->key - last->key);
    if (has_origin(last) && has_origin(first))
        return gap / 2 + gcs_excess(origin_gap(last, first), STAMP_SLACK) * 10;
    if (last->serial < 0 || first->serial < 0 || first->pid >= 0)
        return gap;
    int64_t skipped = first->serial - last->serial;
    // One of the rotated files may be missing.
    bool is_explained =
        (skipped > 0 || first->may_lag) && before->file != piece->file && are_siblings;
    return llabs(skipped) <= SERIAL_SLACK || is_explained ? gap : CANNOT_FOLLOW;
}

// `cat gc.log.*` puts 10 and 11 between 1 and 2, so time leaps forward where 2 to 9 belong.
static void cut_around(struct pieces *pieces, size_t outer_index, const struct piece *inner) {
    const struct piece *outer = &pieces->list[outer_index];
    const struct stamp *first = &inner->first;
    if (!are_comparable(outer, inner) || first->key < outer->first.key ||
        first->key >= outer->last.key)
        return;
    struct stamper stamper = {.file = outer->file};
    struct stamp low = outer->first;
    struct stamp high = outer->last;
    stamp_close_in(&stamper, &low, &high, first->key + 1);
    struct stamp before;
    struct stamp after;
    if (!stamp_last(&stamper, outer->begin, low.end, &before) ||
        !stamp_first(&stamper, high.begin, outer->end, &after) ||
        misfit(outer, &before, inner) == CANNOT_FOLLOW)
        return;
    bool is_numbered = before.serial >= 0 && first->serial >= 0 && after.serial >= 0;
    if (is_numbered ? before.serial < first->serial && first->serial + 1 < after.serial
                    : inner->last.key > first->key && inner->last.key <= high.key)
        pieces_cut(pieces, outer_index, &low, &high);
}

// Whether the two pieces have the same bytes up to the end of these lines.
static bool same_bytes(const struct piece *a, const struct stamp *in_a, const struct piece *b,
                       const struct stamp *in_b) {
    int64_t before =
        gcs_min(PROOF_SIZE, gcs_min(in_a->begin - a->first.begin, in_b->begin - b->first.begin));
    size_t size = (size_t)(gcs_max(before, 0) + in_a->end - in_a->begin);
    char bytes[2][PROOF_SIZE + STAMP_LINE_MAX];
    return before >= 0 &&
           log_file_read(a->file, bytes[0], size, in_a->begin - before, a->end) == (ssize_t)size &&
           log_file_read(b->file, bytes[1], size, in_b->begin - before, b->end) == (ssize_t)size &&
           memcmp(bytes[0], bytes[1], size) == 0;
}

// Where the last line of `piece` begins in `other`, or -1.
static int64_t find_last_line(const struct piece *piece, const struct piece *other) {
    int64_t key = piece->last.key;
    if (key < other->first.key - STAMP_SLACK || key > other->last.key + STAMP_SLACK)
        return -1;
    struct stamper stamper = {.file = other->file};
    struct stamp low = other->first;
    struct stamp line = low.key < key - STAMP_SLACK ? other->last : low;
    stamp_close_in(&stamper, &low, &line, key - STAMP_SLACK);
    do {
        if (line.key == key && same_bytes(piece, &piece->last, other, &line))
            return line.begin;
    } while (line.key <= key + STAMP_SLACK && stamp_after(&stamper, line.end, other->end, &line));
    return -1;
}

// Leaves only one copy of what the two share, and says whether there was any.
static bool trim_overlap(struct piece *before, struct piece *piece) {
    // A file that goes back to where it began has been restarted, however alike the runs are.
    if (before->file == piece->file && before->first.key == piece->first.key)
        return false;
    int64_t shared = find_last_line(before, piece);
    if (shared >= 0) {
        before->to = gcs_max(before->from, before->last.begin);
        piece->from = shared;
        return true;
    }
    if (find_last_line(piece, before) < 0)
        return false;
    piece->from = piece->to;
    return true;
}

struct chain {
    struct piece *tail;
    size_t number;
    int64_t calendar;     // of its first line
    struct piece *leader; // the piece of it that was given first
};

static struct chain *chain_for(struct chain *chains, size_t count, struct piece *piece) {
    struct chain *best = NULL;
    int64_t least = CANNOT_FOLLOW;
    for (size_t i = count, rivals = 0; i-- > 0 && rivals < RIVALS_MAX;) {
        struct piece *tail = chains[i].tail;
        if (!are_comparable(tail, piece))
            continue;
        rivals++;
        if (trim_overlap(tail, piece))
            return &chains[i];
        int64_t badness = misfit(tail, &tail->last, piece);
        if (badness < least) {
            least = badness;
            best = &chains[i];
        }
    }
    struct stamper stamper = {.file = piece->file};
    piece->mid_line = best && stamp_line(&stamper, piece->begin).key < 0;
    return best;
}

// A file with no time in it, such as the last lines of a record, can only be placed by its name.
static struct chain *chain_by_name(struct chain *chains, size_t count, const struct piece *piece) {
    for (size_t i = count; i-- > 0 && count - i <= RIVALS_MAX;)
        if (chains[i].tail->timed && chains[i].tail->file != piece->file &&
            same_rotation(chains[i].tail->file->name, piece->file->name))
            return &chains[i];
    return NULL;
}

static int compare(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int as_given(const struct piece *a, const struct piece *b) {
    return a->file == b->file ? compare(a->begin, b->begin)
                              : compare((int64_t)a->file_number, (int64_t)b->file_number);
}

// Within a millisecond, it is the one that ends first that must come first.
static int by_time(const void *left, const void *right) {
    const struct piece *a = left;
    const struct piece *b = right;
    if (a->timed != b->timed || !a->timed)
        return a->timed == b->timed ? as_given(a, b) : b->timed - a->timed;
    int order = compare(a->first.key, b->first.key);
    order = order ? order : compare(a->last.key, b->last.key);
    order = order ? order : a->last.finishes - b->last.finishes;
    return order ? order : as_given(a, b);
}

static int by_chain(const void *left, const void *right) {
    const struct piece *a = left;
    const struct piece *b = right;
    return a->chain == b->chain ? by_time(a, b) : compare((int64_t)a->chain, (int64_t)b->chain);
}

static int by_start(const void *left, const void *right) {
    const struct chain *a = left;
    const struct chain *b = right;
    int order = compare(a->calendar, b->calendar);
    return order ? order : as_given(a->leader, b->leader);
}

static size_t link_chains(struct pieces *pieces, struct chain *chains) {
    size_t count = 0;
    for (struct piece *piece = pieces->list; piece < pieces->list + pieces->count; piece++) {
        piece->from = piece->begin;
        piece->to = piece->end;
        struct chain *chain =
            piece->timed ? chain_for(chains, count, piece) : chain_by_name(chains, count, piece);
        if (!chain) {
            chain = &chains[count];
            *chain = (struct chain){piece, count++,
                                    piece->timed ? piece->first.calendar : GCS_UNKNOWN, piece};
        }
        piece->chain = chain->number;
        chain->tail = piece->timed && piece->from < piece->to ? piece : chain->tail;
        chain->leader = as_given(piece, chain->leader) < 0 ? piece : chain->leader;
    }
    return count;
}

void order_pieces(struct pieces *pieces) {
    for (size_t inner = 0; inner < pieces->count && pieces->count <= NESTING_MAX; inner++)
        for (size_t outer = 0; outer < pieces->count; outer++) {
            struct piece copy = pieces->list[inner];
            if (outer != inner)
                cut_around(pieces, outer, &copy);
        }
    if (pieces->count == 0)
        return;
    qsort(pieces->list, pieces->count, sizeof *pieces->list, by_time);
    struct chain *chains = allocate(pieces->count, sizeof *chains);
    size_t chain_count = link_chains(pieces, chains);
    qsort(chains, chain_count, sizeof *chains, by_start);
    size_t *ranks = allocate(chain_count, sizeof *ranks);
    for (size_t i = 0; i < chain_count; i++)
        ranks[chains[i].number] = i;
    for (size_t i = 0; i < pieces->count; i++)
        pieces->list[i].chain = ranks[pieces->list[i].chain];
    qsort(pieces->list, pieces->count, sizeof *pieces->list, by_chain);
    free(ranks);
    free(chains);
}
