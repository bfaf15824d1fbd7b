// Which Python this is, and so which collector it has.
#ifndef RUNTIMES_PYTHON_PROBE_VERSION_H
#define RUNTIMES_PYTHON_PROBE_VERSION_H

#include "core/text.h"

enum python_collector { PYTHON_GENERATIONAL, PYTHON_INCREMENTAL, PYTHON_FREE_THREADED };

struct python_version {
    char text[32]; // "3.14.0rc1"
    long major, minor, micro;
    enum python_collector collector;
};

extern struct python_version python_version;

// Fills `python_version`, which stays zero if this Python does not tell.
void python_read_version(void);

static inline bool python_is_at_least(int major, int minor) {
    return python_version.major != major ? python_version.major > major
                                         : python_version.minor >= minor;
}

#endif
