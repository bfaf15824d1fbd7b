// What Linux says of a process in /proc. A pid of 0 means this process.
#ifndef GCS_PROCFS_H
#define GCS_PROCFS_H

#include <sys/types.h>

#include "core/stream.h"

// Opens /proc/PID/`name` for reading, closed on exec. -1 on failure.
int gcs_proc_open(pid_t pid, const char *name);

// Reads the start of /proc/PID/`name` as a string. False if there is none.
bool gcs_proc_read(pid_t pid, const char *name, char *buffer, size_t size);

// The peak resident set of the current program, or GCS_UNKNOWN. Unlike getrusage's figure, it
// leaves out whatever ran in the process before its last exec.
int64_t gcs_proc_peak_rss(pid_t pid);

void gcs_proc_send_arguments(pid_t pid, struct gcs_stream *stream);

#endif
