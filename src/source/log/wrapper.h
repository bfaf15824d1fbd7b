// Takes off what journald, syslog, Kubernetes, Docker and service wrappers put around a line.
#ifndef SOURCE_LOG_WRAPPER_H
#define SOURCE_LOG_WRAPPER_H

#include "source/log/buffer.h"

struct unwrapped {
    struct gcs_text text;    // without its '\n'
    struct gcs_text speaker; // what the wrapper calls the process; may be empty
    bool continues;          // the wrapper cut the line, and the rest follows
    bool from_stderr;
};

// `line` ends in '\n'. False if it has no wrapper; `result` is filled in either way, and points
// into `line` or `scratch`.
bool unwrap(struct gcs_text line, struct buffer *scratch, struct unwrapped *result);

#endif
