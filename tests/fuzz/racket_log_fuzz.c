#include "support/fuzz_log.h"

FUZZ_LOG(racket_log)
