// Each domain's counts are in its `caml_domain_state`, to which a thread-local variable points. An
// executable need export neither, so the variable is found by what it points at.
#include <pthread.h>
#include <stdatomic.h>

#include "preload/dynamic.h"
#include "runtimes/ocaml/events_file.h"
#include "runtimes/ocaml/probe.h"

// Words of the state.
enum {
    YOUNG_POINTER = 1,
    YOUNG_START = 2,
    YOUNG_END = 3,
    // 5.1 put one more word before `allocated_words`, so that this is `sweeping_done`, which is 1.
    OLDEST_PENDING_MAJOR = 15,
    // The size of the minor heap moves with each version, but these keep their distance from it.
    FIRST_HEAP_SIZE = 30,
    LAST_HEAP_SIZE = 47,
    HEAP_SIZE_TO_IDS = 2,
    HEAP_SIZE_TO_COUNTS = 14,
    STATE_WORDS = LAST_HEAP_SIZE + HEAP_SIZE_TO_COUNTS + 3,
};

enum id { INDEX, UNIQUE };

// The domains that have had one index, one after another. They share a state.
struct slot {
    const uint64_t *state;
    int unique_id;
    struct ocaml_sizes earlier, latest;
};

static struct {
    ptrdiff_t variable; // from the thread's own address
    size_t pending_major, ids, counts;
} layout;

static struct slot slots[OCAML_DOMAINS_MAX];
static _Atomic int slot_count;
static struct ocaml_sizes at_fork, inherited;

// Each takes a word, like every field.
static int id_in(const uint64_t *state, enum id which) {
    int id;
    memcpy(&id, &state[layout.ids + which], sizeof id);
    return id;
}

static bool learn_layout(const uint64_t *candidate) {
    uint64_t state[STATE_WORDS];
    if (!candidate || !copy_safely(state, candidate, sizeof state) ||
        state[YOUNG_START] >= state[YOUNG_POINTER] || state[YOUNG_POINTER] > state[YOUNG_END])
        return false;
    for (size_t at = FIRST_HEAP_SIZE; at <= LAST_HEAP_SIZE; at++)
        if (state[at] == (state[YOUNG_END] - state[YOUNG_START]) / OCAML_WORD && state[at] > 0) {
            layout.pending_major = OLDEST_PENDING_MAJOR + (state[OLDEST_PENDING_MAJOR] == 1);
            layout.ids = at + HEAP_SIZE_TO_IDS;
            layout.counts = at + HEAP_SIZE_TO_COUNTS;
            return id_in(state, INDEX) == 0 &&
                   (state[layout.counts] | state[layout.counts + 1]) == 0;
        }
    return false;
}

static int search_thread_locals(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size;
    (void)unused;
    enum { VARIABLES_MAX = 1024 };
    const ElfW(Phdr) *segment = object_segment(object, PT_TLS);
    const uint64_t *const *variables = object->dlpi_tls_data;
    size_t count = segment && variables ? segment->p_memsz / sizeof *variables : 0;
    for (size_t i = 0; i < count && i < VARIABLES_MAX; i++)
        if (learn_layout(variables[i])) {
            layout.variable = (intptr_t)&variables[i] - (intptr_t)pthread_self();
            slots[0].state = variables[i];
            slot_count = 1;
            return 1;
        }
    return 0;
}

static const uint64_t *current_state(void) {
    return *(const uint64_t **)((intptr_t)pthread_self() + layout.variable);
}

// What the runtime has yet to add to its counts.
static struct ocaml_sizes pending_in(const uint64_t *state) {
    return (struct ocaml_sizes){.minor = (int64_t)(state[YOUNG_END] - state[YOUNG_POINTER]),
                                .major = (int64_t)(state[layout.pending_major] * OCAML_WORD)};
}

static struct ocaml_sizes sum_of(struct ocaml_sizes a, struct ocaml_sizes b) {
    return (struct ocaml_sizes){gcs_add(a.minor, b.minor), gcs_add(a.promoted, b.promoted),
                                gcs_add(a.major, b.major)};
}

static struct ocaml_sizes sizes_in(const uint64_t *state) {
    const uint64_t *words = &state[layout.counts];
    return sum_of((struct ocaml_sizes){(int64_t)(words[0] * OCAML_WORD),
                                       (int64_t)(words[1] * OCAML_WORD),
                                       (int64_t)(words[2] * OCAML_WORD)},
                  pending_in(state));
}

static void update(struct slot *slot, const uint64_t *state) {
    if (slot->unique_id != id_in(state, UNIQUE)) {
        slot->unique_id = id_in(state, UNIQUE);
        slot->earlier = sum_of(slot->earlier, slot->latest);
        slot->latest = (struct ocaml_sizes){0};
    }
    // A domain's counts are cleared after its last item.
    struct ocaml_sizes now = sizes_in(state);
    if (now.minor >= slot->latest.minor && now.major >= slot->latest.major)
        slot->latest = now;
}

void find_domains(void) { dl_iterate_phdr(search_thread_locals, NULL); }

bool knows_domains(void) { return slot_count > 0; }

int64_t follow_domain(void) {
    const uint64_t *state = knows_domains() ? current_state() : NULL;
    if (!state || state == slots[0].state)
        return state ? 0 : GCS_UNKNOWN;
    int index = id_in(state, INDEX);
    if (index <= 0 || index >= OCAML_DOMAINS_MAX)
        return GCS_UNKNOWN;
    slots[index].state = state;
    update(&slots[index], state);
    for (int count = slot_count; count <= index;)
        atomic_compare_exchange_weak(&slot_count, &count, index + 1);
    return index;
}

// A program that embeds OCaml may have shut it down, and so freed the states.
static bool copy_state(uint64_t copy[STATE_WORDS], const struct slot *slot) {
    return slot->state && copy_safely(copy, slot->state, STATE_WORDS * sizeof *copy);
}

void restart_counts(void) {
    uint64_t state[STATE_WORDS];
    if (!copy_state(state, &slots[0]))
        return;
    slot_count = 1;
    at_fork = sizes_in(state);
    inherited = pending_in(state);
}

static void send_sizes(struct gcs_stream *stream, enum ocaml_message subject, int domain,
                       struct ocaml_sizes sizes) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_RAW);
    event.subject = (uint8_t)subject;
    gcs_event_set(&event, GCS_THREAD, domain);
    gcs_event_set(&event, OCAML_MINOR_BYTES, sizes.minor);
    gcs_event_set(&event, GCS_PROMOTED, sizes.promoted);
    gcs_event_set(&event, OCAML_MAJOR_BYTES, sizes.major);
    gcs_send(stream, &event);
}

void send_inherited_counts(struct gcs_stream *stream) {
    send_sizes(stream, OCAML_INHERITED, 0, inherited);
}

void send_counts(struct gcs_stream *stream) {
    uint64_t state[STATE_WORDS];
    for (int i = 0; i < slot_count; i++) {
        struct slot slot = slots[i];
        if (!copy_state(state, &slot))
            continue;
        update(&slot, state);
        struct ocaml_sizes sizes = sum_of(slot.earlier, slot.latest);
        struct ocaml_sizes before = i == 0 ? at_fork : (struct ocaml_sizes){0};
        send_sizes(stream, OCAML_COUNTED, i,
                   (struct ocaml_sizes){gcs_excess(sizes.minor, before.minor),
                                        gcs_excess(sizes.promoted, before.promoted),
                                        gcs_excess(sizes.major, before.major)});
    }
}
