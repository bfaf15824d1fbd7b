#include "support/fuzz_log.h"

FUZZ_LOG(idris_log)
