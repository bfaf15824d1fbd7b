#include "support/fuzz_log.h"

FUZZ_LOG(nettrace_log)
