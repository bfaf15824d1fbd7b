#include "support/fuzz_log.h"

FUZZ_LOG(gc_hook_log)
