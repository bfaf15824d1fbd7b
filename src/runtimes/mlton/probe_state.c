#include "runtimes/mlton/probe_state.h"

#include "preload/image.h"

// How far apart the parts may be, in words: about twice what they are.
enum { HEAD_REACH = 32, HEAP_REACH = 64 };

static bool holds_default_controls(const void *place) {
    static const float default_ratios[MLTON_RATIO_COUNT] = {4,    4, 8,  0, 8,    1.04F, 8,   10,
                                                            0.5F, 2, 32, 4, 0.5F, 8,     0.5F};
    const struct mlton_controls *controls = place;
    if (controls->large_sequence_size != MLTON_LARGE_SEQUENCE_SIZE ||
        controls->summary_file != stderr)
        return false;
    for (size_t i = 0; i < MLTON_RATIO_COUNT; i++)
        if (controls->ratios[i] != default_ratios[i])
            return false;
    return true;
}

static bool can_read(const struct mlton_state *state, const void *start, size_t size) {
    const ElfW(Phdr) *segment = object_contains(&state->image, start);
    return segment && segment == object_contains(&state->image, (const char *)start + size - 1);
}

static bool is_head(const struct mlton_state *state, const struct mlton_head *head) {
    if (!can_read(state, head, sizeof *head) || head->built_in_option_count <= 0)
        return false;
    const char *const *options = head->built_in_options;
    return can_read(state, options, (size_t)head->built_in_option_count * sizeof *options) &&
           can_read(state, options[0], sizeof "@MLton") && strcmp(options[0], "@MLton") == 0;
}

bool mlton_find_controls(struct mlton_state *state) {
    state->controls =
        image_variable(&state->image, sizeof *state->controls, holds_default_controls);
    for (size_t words = 1; state->controls && words <= HEAD_REACH; words++) {
        state->head = (const void *)((const uintptr_t *)state->controls - words);
        if (is_head(state, state->head))
            return true;
    }
    return false;
}

static bool is_heap(const struct mlton_heap *heap, uintptr_t frontier) {
    return heap->start != 0 && heap->start <= heap->nursery && heap->nursery <= frontier &&
           heap->old_size <= heap->nursery - heap->start && frontier - heap->start <= heap->size &&
           heap->size <= heap->size_with_maps && heap->size_with_maps / 2 <= heap->size;
}

bool mlton_find_heap(struct mlton_state *state) {
    for (size_t words = 0; !state->heap && words < HEAP_REACH; words++) {
        const struct mlton_heap *heap =
            (const void *)((const uintptr_t *)(state->controls + 1) + words);
        if (can_read(state, heap, sizeof *heap) && is_heap(heap, state->head->frontier))
            state->heap = heap;
    }
    return state->heap != NULL;
}

bool mlton_was_built_with(const struct mlton_state *state, const char *option) {
    for (int i = 0; i < state->head->built_in_option_count; i++)
        if (strcmp(state->head->built_in_options[i], option) == 0)
            return true;
    return false;
}
