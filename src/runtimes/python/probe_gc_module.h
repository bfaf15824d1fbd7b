// Puts the probe among the collector's callbacks, where the program can neither see nor remove it.
//
// The interpreter's own list holds the probe alone. The program's `gc.callbacks` is another list,
// whose entries the probe calls as the interpreter would have.
#ifndef RUNTIMES_PYTHON_PROBE_GC_MODULE_H
#define RUNTIMES_PYTHON_PROBE_GC_MODULE_H

#include "runtimes/python/probe_api.h"

// They run between the program's own callbacks and the collector.
struct gc_listener {
    void (*starting)(void);
    // `info` is the dict that callbacks get. `forced` tells of a call of gc.collect().
    void (*stopped)(python_object *info, bool forced);
};

// For the current interpreter, before it has imported gc. False if the module is not as expected.
bool gc_module_listen(const struct gc_listener *listener);

// A new reference to the result of gc.get_stats(), or NULL. It does not import gc.
python_object *gc_module_stats(void);

#endif
