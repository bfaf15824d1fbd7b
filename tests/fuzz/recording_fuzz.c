#include "support/fuzz_log.h"

FUZZ_LOG(recording_log)
