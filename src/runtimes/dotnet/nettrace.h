// The .nettrace container, as .NET Core 3 to .NET 10 write it: bytes in, cut anywhere, and the
// runtime's own events out, in the order of the file.
#ifndef RUNTIMES_DOTNET_NETTRACE_H
#define RUNTIMES_DOTNET_NETTRACE_H

#include "runtimes/dotnet/cursor.h"
#include "system/problem.h"

#define NETTRACE_MAGIC "Nettrace"
#define NETTRACE_RUNTIME_PROVIDER "Microsoft-Windows-DotNETRuntime"

enum { NETTRACE_GC_KEYWORD = 1 };

struct nettrace_header {
    int64_t time, unix_time, pid;
    size_t pointer_size;
};

// Times are in nanoseconds.
struct nettrace_event {
    int64_t time;
    uint64_t thread;
    unsigned id;
    bool has_gc_keyword;
    struct cursor payload;
};

// An implementation has this as its first member.
struct nettrace_listener {
    void (*header)(struct nettrace_listener *listener, const struct nettrace_header *header);
    void (*event)(struct nettrace_listener *listener, const struct nettrace_event *event);
    // No event that is still to come is older than `time`.
    void (*sorted_until)(struct nettrace_listener *listener, int64_t time);
};

struct nettrace *nettrace_new(struct nettrace_listener *listener, struct problem *problem);
void nettrace_free(struct nettrace *trace);

// After a problem, or the trace's end, it takes no more.
void nettrace_feed(struct nettrace *trace, const char *begin, const char *end);

// Whether the mark that ends a trace has been read.
bool nettrace_has_ended(const struct nettrace *trace);

#endif
