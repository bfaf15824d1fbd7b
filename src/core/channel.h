// How a process that runs under gcstats reaches it. Probes and libgcstats both use this.
//
// The process makes a ring in anonymous shared memory, hands it to the launcher over a socket, and
// closes both descriptors. No file is made, and nothing ever waits for the launcher.
#ifndef GCS_CHANNEL_H
#define GCS_CHANNEL_H

#include "core/ring.h"

// The name of an abstract socket, then a secret: anyone can list the first, but only the command's
// descendants have the second.
#define GCS_CHANNEL_VARIABLE "GCSTATS_CHANNEL"

enum { GCS_CHANNEL_NAME_LENGTH = 24, GCS_CHANNEL_SECRET_LENGTH = 32, GCS_CHANNEL_VERSION = 1 };

// A smaller ring is kept for collections, and the launcher looks up the arguments itself.
enum { GCS_RING_ROOM_FOR_ARGUMENTS = 1 << 20 };

// The one message on a connection. The ring comes with it, and then any attachment.
struct gcs_hello {
    char secret[GCS_CHANNEL_SECRET_LENGTH];
    char runtime[64];
    uint32_t version;
    uint32_t flags;
    int64_t start_time, start_cpu;
    uint64_t executable_inode;
    int64_t error; // an errno, if the ring could not be made
};

enum gcs_hello_flag {
    GCS_HELLO_FORKED = 1 << 0,   // the run begins at a fork, so it has no INIT
    GCS_HELLO_EMBEDDED = 1 << 1, // `runtime` is an embedder's own name, not a row of our table
};

struct gcs_greeting {
    const char *runtime;
    unsigned flags;
    int64_t start_time, start_cpu;
    int attachment; // a descriptor for the runtime's observer, or -1; the caller closes it
};

// Whether the environment names a launcher.
bool gcs_channel_offered(void);

// A stream to the launcher that any thread may use, even in a signal handler. It keeps errno.
struct gcs_channel {
    struct gcs_stream stream;
    struct gcs_ring ring;
};

// False if there is no launcher, or no ring can be made. The stream then drops its events.
bool gcs_channel_open(struct gcs_channel *channel, const struct gcs_greeting *greeting);

// Sends the clocks and the peak RSS as the last moment seen. Call it as the process exits.
void gcs_channel_send_end(struct gcs_channel *channel);

// Lets go of the ring. A forked child calls this before it opens a channel of its own.
void gcs_channel_close(struct gcs_channel *channel);

#endif
