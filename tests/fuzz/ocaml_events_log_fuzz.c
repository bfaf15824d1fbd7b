#include "support/fuzz_log.h"

FUZZ_LOG(ocaml_events_log)
