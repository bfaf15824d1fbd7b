#include "support/fuzz_log.h"

FUZZ_LOG(boehm_log)
