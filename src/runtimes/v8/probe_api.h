// The part of V8's and Node's C++ interface for addons that the probe calls, declared for C. A
// method takes its object first, and a v8::Local is one pointer.
#ifndef RUNTIMES_V8_PROBE_API_H
#define RUNTIMES_V8_PROBE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct v8_isolate;

// V8 adds fields at the end of these, so each has room to spare.
struct v8_heap_statistics {
    size_t committed, executable, physical, available, used, limit;
    size_t spare[58];
};

struct v8_space_statistics {
    const char *name;
    size_t committed, used;
    size_t spare[29];
};

struct v8_long_task_stats {
    int64_t atomic_microseconds, incremental_microseconds, young_microseconds;
    int64_t spare[13];
};

enum { V8_TYPE_SCAVENGE = 1, V8_TYPE_MINOR_MARK_SWEEP = 2, V8_TYPE_MARK_COMPACT = 4 };
enum { V8_FLAG_FORCED = 1 << 2 };

typedef void v8_gc_callback(struct v8_isolate *isolate, int type, int flags, void *data);

struct v8_api {
    const char *(*version)(void);
    struct v8_isolate *(*current_isolate)(void);
    void (*add_gc_prologue)(struct v8_isolate *, v8_gc_callback *, void *data, int types);
    void (*add_gc_epilogue)(struct v8_isolate *, v8_gc_callback *, void *data, int types);
    void (*add_call_callback)(struct v8_isolate *, void (*callback)(struct v8_isolate *));
    void (*heap_statistics)(struct v8_isolate *, struct v8_heap_statistics *);
    bool (*space_statistics)(struct v8_isolate *, struct v8_space_statistics *, size_t index);
    struct v8_long_task_stats (*long_task_stats)(struct v8_isolate *);
    void *(*current_context)(struct v8_isolate *);
    void *(*node_environment)(void *context);
    void (*node_at_exit)(void *environment, void (*callback)(void *), void *data);
    const void *libuv_kill; // not called: it shows where libuv is
};

extern struct v8_api v8;

// Fills in `v8`. False if V8 is too old or lacks something, though `version` may still be there.
bool v8_find_api(void);

#endif
