#include "support/fuzz_log.h"

FUZZ_LOG(gctrace_log)
