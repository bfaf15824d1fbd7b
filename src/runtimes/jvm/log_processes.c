#include "runtimes/jvm/log_processes.h"

#include <stdlib.h>

#include "system/memory.h"

static void close_last(struct log_processes *processes) {
    struct log_process *process = processes->list[--processes->count];
    log_run_close(&process->run);
    free(process);
}

static void reset(struct log_process *process, struct log_input *input, int64_t owner) {
    *process = (struct log_process){
        .run.input = input, .owner = owner, .young = NO_CHANGE, .old = NO_CHANGE};
}

static size_t add_process(struct log_processes *processes, int64_t owner) {
    if (processes->count == LOG_PROCESSES_MAX)
        close_last(processes);
    processes->list[processes->count] = allocate(1, sizeof(struct log_process));
    reset(processes->list[processes->count], processes->input, owner);
    return processes->count++;
}

// A lone number that heads no run is that of one of the JVM's threads.
static size_t index_of(struct log_processes *processes, const struct decorations *found,
                       enum log_message_role role) {
    for (size_t i = 0; i < processes->count; i++)
        if (processes->list[i]->owner == found->owner)
            return i;
    if (found->owner_is_pid || (role == LOG_HEADING && found->owner >= 0))
        return add_process(processes, found->owner);
    return processes->count > 0 ? 0 : add_process(processes, GCS_UNKNOWN);
}

struct log_process *log_process_of(struct log_processes *processes, const struct decorations *found,
                                   enum log_message_role role) {
    size_t index = index_of(processes, found, role);
    struct log_process *process = processes->list[index];
    for (; index > 0; index--)
        processes->list[index] = processes->list[index - 1];
    processes->list[0] = process;
    log_run_enter(&process->run, found->moment);
    // The thread that writes the heading never collects, so a number on both is the pid.
    if (!process->has_pid && found->owner >= 0 && found->owner == process->owner &&
        (found->owner_is_pid || role == LOG_WORK)) {
        process->has_pid = true;
        gcs_send_amount(process->run.stream, GCS_EVENT_PID, found->owner);
    }
    return process;
}

void log_process_restart(struct log_process *process, struct log_moment now) {
    log_run_close(&process->run);
    reset(process, process->run.input, process->owner);
    log_run_enter(&process->run, now);
}

void log_processes_close(struct log_processes *processes) {
    while (processes->count > 0)
        close_last(processes);
}
