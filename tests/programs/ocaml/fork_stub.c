// A fork of which the OCaml runtime knows nothing, for a function of type `unit -> int`.
#include <stdint.h>
#include <unistd.h>

intptr_t fork_in_c(intptr_t unit);
intptr_t fork_in_c(intptr_t unit) {
    (void)unit;
    return 2 * (intptr_t)fork() + 1;
}
