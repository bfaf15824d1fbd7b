#include "support/fuzz_log.h"

FUZZ_LOG(legacy_log)
