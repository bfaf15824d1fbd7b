// The raw events that the probe sends.
#ifndef RUNTIMES_JVM_PROBE_READING_H
#define RUNTIMES_JVM_PROBE_READING_H

#include "core/event.h"
#include "runtimes/jvm/raw.h"

// The first call, which must wait until the heap exists, finds the heap and tells the observer.
enum jvm_collector collector_in_use(void);

void raw_init(struct gcs_event *event, enum jvm_raw subject);
void raw_send(enum jvm_raw subject, int64_t amount);

// Each adds a part of a reading. Read the clocks on the side nearer the pause.
void read_clocks(struct gcs_event *event);
void read_sizes(struct gcs_event *event);

// Sends JVM_RAW_PAUSE_START, and leaves that event in `reading`.
void send_pause_start(struct gcs_event *reading);

#endif
