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

// Starts EXIT, and sends the last reading. Only the first call counts.
void send_vm_death(void);

#endif
