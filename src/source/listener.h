// The launcher's end of the channel: the socket on which descendants announce themselves.
#ifndef SOURCE_LISTENER_H
#define SOURCE_LISTENER_H

#include <sys/types.h>

#include "core/channel.h"
#include "system/problem.h"

struct listener {
    int ready; // readable when listener_next may have something
    int socket;
    char address[GCS_CHANNEL_NAME_LENGTH + GCS_CHANNEL_SECRET_LENGTH + 1]; // for the environment
};

struct arrival {
    pid_t pid;
    struct gcs_hello hello;
    int ring, attachment; // each may be -1; the taker closes them
};

bool listener_open(struct listener *listener, struct problem *problem);
void listener_close(struct listener *listener);

// Turns away those that have not connected yet.
void listener_stop(struct listener *listener);

// The next process that has announced itself and knows the secret. Never waits.
bool listener_next(struct listener *listener, struct arrival *arrival);

#endif
