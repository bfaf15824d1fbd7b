// Tells apart the JVMs that write to one unified log, by the pid on each line.
#ifndef RUNTIMES_JVM_LOG_PROCESSES_H
#define RUNTIMES_JVM_LOG_PROCESSES_H

#include "runtimes/jvm/log_decorations.h"

struct log_process {
    struct log_run run;
    int64_t owner;
    bool has_pid, initializing;
    bool has_details;             // each pause is announced, and its CPU time follows it
    struct log_change young, old; // from the lines before the one that ends a pause
};

// With more at once, the one that has been silent longest is taken to have ended.
enum { LOG_PROCESSES_MAX = 64 };

// Set `input`, and leave the rest zero.
struct log_processes {
    struct log_input *input;
    struct log_process *list[LOG_PROCESSES_MAX]; // the one heard last comes first
    size_t count;
};

enum log_message_role { LOG_HEADING, LOG_WORK, LOG_OTHER };

// The process that wrote a line, with its run entered.
struct log_process *log_process_of(struct log_processes *processes, const struct decorations *found,
                                   enum log_message_role role);

// Ends the process's run, and enters a new one.
void log_process_restart(struct log_process *process, struct log_moment now);

void log_processes_close(struct log_processes *processes);

#endif
