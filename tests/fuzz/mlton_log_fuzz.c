#include "support/fuzz_log.h"

FUZZ_LOG(mlton_log)
