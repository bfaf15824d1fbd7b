#include <caml/mlvalues.h>
#include <sys/mman.h>

value lock_memory(value unit);

value lock_memory(value unit) {
    (void)unit;
    return Val_bool(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
}
