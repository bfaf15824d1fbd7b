#include "runtimes/v8/probe_api.h"

#include <stdlib.h>

#include "preload/probe.h"

#define GC_CALLBACK_PARAMETERS "EPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_S2_"

// Before this one, the types of collection had other numbers.
enum { OLDEST_VERSION = 10 };

struct v8_api v8;

bool v8_find_api(void) {
    const struct wanted_symbol symbols[] = {
        {"_ZN2v82V810GetVersionEv", &v8.version},
        {"_ZN2v87Isolate13TryGetCurrentEv", &v8.current_isolate},
        {"_ZN2v87Isolate21AddGCPrologueCallback" GC_CALLBACK_PARAMETERS, &v8.add_gc_prologue},
        {"_ZN2v87Isolate21AddGCEpilogueCallback" GC_CALLBACK_PARAMETERS, &v8.add_gc_epilogue},
        {"_ZN2v87Isolate28AddBeforeCallEnteredCallbackEPFvPS0_E", &v8.add_call_callback},
        {"_ZN2v87Isolate17GetHeapStatisticsEPNS_14HeapStatisticsE", &v8.heap_statistics},
        {"_ZN2v87Isolate22GetHeapSpaceStatisticsEPNS_19HeapSpaceStatisticsEm",
         &v8.space_statistics},
        {"_ZN2v87metrics13LongTaskStats3GetEPNS_7IsolateE", &v8.long_task_stats},
        {"_ZN2v87Isolate17GetCurrentContextEv", &v8.current_context},
        {"_ZN4node21GetCurrentEnvironmentEN2v85LocalINS0_7ContextEEE", &v8.node_environment},
        {"_ZN4node6AtExitEPNS_11EnvironmentEPFvPvES2_", &v8.node_at_exit},
        {"uv_kill", &v8.libuv_kill},
    };
    return find_symbols(symbols, GCS_COUNT_OF(symbols)) &&
           strtol(v8.version(), NULL, 10) >= OLDEST_VERSION;
}
