// Gives several fields one accuracy: JVM_LABEL(stream, GCS_COARSE, GCS_BYTES_MAX_HEAP, ...).
#ifndef RUNTIMES_JVM_LABEL_H
#define RUNTIMES_JVM_LABEL_H

#include "core/stream.h"

#define JVM_LABEL(stream, accuracy, ...)                                                           \
    gcs_send_accuracies(stream, (const enum gcs_field[]){__VA_ARGS__},                             \
                        sizeof((const enum gcs_field[]){__VA_ARGS__}) / sizeof(enum gcs_field),    \
                        accuracy)

#endif
