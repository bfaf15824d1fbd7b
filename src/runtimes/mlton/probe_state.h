// Finding the runtime's state from inside its process.
#ifndef RUNTIMES_MLTON_PROBE_STATE_H
#define RUNTIMES_MLTON_PROBE_STATE_H

#include <link.h>

#include "runtimes/mlton/state.h"

struct mlton_state {
    struct dl_phdr_info image;
    const struct mlton_head *head;
    struct mlton_controls *controls;
    const struct mlton_heap *heap;
};

// Fills in `head` and `controls`, while the runtime has its defaults and has read no option yet.
bool mlton_find_controls(struct mlton_state *state);

// Fills in `heap`, if one exists now or was found before.
bool mlton_find_heap(struct mlton_state *state);

bool mlton_was_built_with(const struct mlton_state *state, const char *option);

#endif
