// The runtime's GC events, cut down to what is needed of them, and a queue that puts them in order.
#ifndef RUNTIMES_DOTNET_RECORD_H
#define RUNTIMES_DOTNET_RECORD_H

#include "runtimes/dotnet/nettrace.h"

// The runtime's own ids.
enum record_type {
    RECORD_START = 1,
    RECORD_END = 2,
    RECORD_HEAP_STATS = 4,
    RECORD_RESTART = 7,
    RECORD_SUSPEND = 9,
    RECORD_ALLOCATION_TICK = 10,
    RECORD_RUNTIME_INFORMATION = 187,
    RECORD_HEAP_HISTORY = 204,
    RECORD_GLOBAL_HISTORY = 205,
};

// Bytes in objects, gaps left out. A program allocates only in the first two.
struct occupancy {
    int64_t gen_0, large_and_pinned, all;
};

struct record {
    int64_t time;
    uint64_t order; // in the file, to keep that of records with one time
    enum record_type type;
    union {
        struct {
            uint64_t thread;
            bool to_collect;
        } suspension; // SUSPEND; RESTART has only the thread
        struct {
            uint32_t serial, generation, reason;
            bool in_background;
        } collection; // START; END has only the serial
        struct {
            struct occupancy before, after;
        } history; // of one heap
        struct {
            bool is_server, compacted;
        } global;
        struct {
            uint16_t major, minor, patch;
        } version;
        int64_t allocated, gen_0_survivors;
    };
};

// False for an event of no interest, or one too short for its type.
bool record_read(struct record *record, const struct nettrace_event *event, size_t pointer_size);

// All zeros is empty. Free `records` afterwards.
struct record_queue {
    struct record *records; // a binary heap
    size_t length, capacity;
    uint64_t pushed;
};

void record_queue_push(struct record_queue *queue, struct record record);

// Takes the oldest record, unless it is newer than `time`.
bool record_queue_pop(struct record_queue *queue, int64_t time, struct record *oldest);

#endif
