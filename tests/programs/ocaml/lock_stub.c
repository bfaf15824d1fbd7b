#include <stdint.h>
#include <sys/mman.h>

enum { OCAML_FALSE = 1, OCAML_TRUE = 3 };

intptr_t lock_memory(intptr_t unit);

intptr_t lock_memory(intptr_t unit) {
    (void)unit;
    return mlockall(MCL_CURRENT | MCL_FUTURE) == 0 ? OCAML_TRUE : OCAML_FALSE;
}
