#include "support/fuzz_log.h"

FUZZ_LOG(unified_log)
