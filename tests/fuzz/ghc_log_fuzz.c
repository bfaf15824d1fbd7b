#include "support/fuzz_log.h"

FUZZ_LOG(ghc_log)
