#include "support/fuzz_log.h"

FUZZ_LOG(v8_log)
