// Gives several fields one accuracy: JVM_LABEL(stream, GCS_COARSE, GCS_BYTES_MAX_HEAP, ...).
#ifndef RUNTIMES_JVM_LABEL_H
#define RUNTIMES_JVM_LABEL_H

#include "core/stream.h"

#define JVM_LABEL(stream, accuracy, ...)                                                           \
    jvm_label(stream, accuracy, (const enum gcs_field[]){__VA_ARGS__, GCS_FIELD_COUNT})

static inline void jvm_label(struct gcs_stream *stream, enum gcs_accuracy accuracy,
                             const enum gcs_field *fields) {
    for (; *fields != GCS_FIELD_COUNT; fields++)
        gcs_send_accuracy(stream, *fields, accuracy);
}

#endif
