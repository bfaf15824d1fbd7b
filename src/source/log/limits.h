// Input past these is refused. docs/logs.md states them.
#ifndef SOURCE_LOG_LIMITS_H
#define SOURCE_LOG_LIMITS_H

enum {
    LOG_LINE_MAX = 4 << 20,
    LOG_PREAMBLE_MAX = 64 << 20, // bytes before the first sign of a format
    LOG_RUNS_MAX = 10000,
    LOG_FILES_MAX = 10000, // the members of archives count too
    LOG_PACKING_MAX = 4,   // as in a compressed log in a compressed archive
    LOG_SPOOL_GIB_MAX = 16,
};

#endif
