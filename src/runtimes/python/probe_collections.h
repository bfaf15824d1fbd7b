// Turns the collector's callbacks and statistics into events.
#ifndef RUNTIMES_PYTHON_PROBE_COLLECTIONS_H
#define RUNTIMES_PYTHON_PROBE_COLLECTIONS_H

#include "core/stream.h"
#include "runtimes/python/probe_gc_module.h"

extern const struct gc_listener collections_listener;

// Sends the collector's name, its kinds and its counters.
void collections_describe(struct gcs_stream *stream);

// Sends the collections that the current interpreter made before it could have a callback.
void collections_send_earlier(struct gcs_stream *stream);

#endif
