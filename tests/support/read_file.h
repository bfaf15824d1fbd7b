// Runs the whole of `gcstats read` on files in memory.
#ifndef TESTS_SUPPORT_READ_FILE_H
#define TESTS_SUPPORT_READ_FILE_H

#include <sys/mman.h>
#include <unistd.h>

#include "source/log/read.h"
#include "support/decode.h"

static inline bool is_never_output(struct log_request *request, const struct stat *file) {
    (void)request;
    (void)file;
    return false;
}

static inline void accept_runs(struct log_request *request, struct problem *problem) {
    (void)request;
    (void)problem;
}

static inline void digest_all_but_names(struct run_listener *listener,
                                        const struct run_process *process,
                                        const struct gcs_event *event) {
    if (event->type != GCS_EVENT_DETAIL || event->subject != GCS_DETAIL_FILE)
        digest_event(listener, process, event);
}

// A digest of the events, or 0 if the files are refused.
static inline uint64_t read_files(const struct gcs_text *contents, size_t count,
                                  struct log_bound from) {
    char **paths = allocate(count + 1, sizeof *paths);
    int *files = allocate(count, sizeof *files);
    for (size_t i = 0; i < count; i++) {
        files[i] = memfd_create("log", MFD_CLOEXEC);
        if (write(files[i], contents[i].bytes, contents[i].length) != (ssize_t)contents[i].length)
            abort();
        paths[i] = format_text("/proc/self/fd/%d", files[i]);
    }
    struct digest digest = {{digest_all_but_names}, 0};
    struct run *run = run_new();
    run->listener = &digest.listener;
    struct log_request request = {
        .paths = paths, .from = from, .is_output = is_never_output, .check_runs = accept_runs};
    bool read = read_logs(&request, &(struct audience){.sink = &run->sink}, &(struct problem){""});
    run_free(run);
    for (size_t i = 0; i < count; i++) {
        close(files[i]);
        free(paths[i]);
    }
    free(files);
    free(paths);
    return read ? digest.hash : 0;
}

#endif
