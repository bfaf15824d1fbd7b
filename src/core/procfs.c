#include "core/procfs.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/wire.h"

int gcs_proc_open(pid_t pid, const char *name) {
    char path[96];
    if (pid == 0)
        snprintf(path, sizeof path, "/proc/self/%s", name);
    else
        snprintf(path, sizeof path, "/proc/%ld/%s", (long)pid, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

bool gcs_proc_read(pid_t pid, const char *name, char *buffer, size_t size) {
    int file = gcs_proc_open(pid, name);
    if (file < 0)
        return false;
    ssize_t length = read(file, buffer, size - 1);
    close(file);
    buffer[length > 0 ? length : 0] = '\0';
    return length > 0;
}

int64_t gcs_proc_peak_rss(pid_t pid) {
    static const char key[] = "\nVmHWM:";
    char status[4096];
    const char *line =
        gcs_proc_read(pid, "status", status, sizeof status) ? strstr(status, key) : NULL;
    return line ? strtoll(line + strlen(key), NULL, 10) * 1024 : GCS_UNKNOWN;
}

void gcs_proc_send_arguments(pid_t pid, struct gcs_stream *stream) {
    enum { CHUNKS_MAX = 128 };
    int file = gcs_proc_open(pid, "cmdline");
    if (file < 0)
        return;
    char chunk[GCS_WIRE_TEXT_MAX];
    ssize_t length = 0;
    for (int i = 0; i < CHUNKS_MAX && (length = read(file, chunk, sizeof chunk)) > 0; i++)
        gcs_send_detail(stream, GCS_DETAIL_ARGUMENTS, (struct gcs_text){chunk, (size_t)length});
    close(file);
}
