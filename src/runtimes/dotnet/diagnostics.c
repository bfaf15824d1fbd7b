#include "runtimes/dotnet/diagnostics.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/procfs.h"
#include "runtimes/dotnet/nettrace.h"
#include "system/memory.h"
#include "system/proc.h"

#define MAGIC "DOTNET_IPC_V1"

enum { HEADER_SIZE = 20, REPLY_OK = 0x00ff };
enum { STOP_TRACING = 0x0102, COLLECT_TRACING_2 = 0x0302 }; // the low byte is the command set
enum { BUFFER_MEGABYTES = 16, FORMAT_NETTRACE = 1, LEVEL_INFORMATIONAL = 4 };

struct message {
    uint8_t bytes[160];
    size_t length;
};

static void put_integer(struct message *message, uint64_t value, size_t size) {
    for (; size > 0; size--, value >>= 8)
        message->bytes[message->length++] = (uint8_t)value;
}

static void put_string(struct message *message, const char *ascii) {
    size_t units = strlen(ascii) + 1;
    put_integer(message, units, 4);
    for (size_t i = 0; i < units; i++)
        put_integer(message, (unsigned char)ascii[i], 2);
}

// The message must have begun with room for its header.
static bool send_message(int connection, unsigned command, struct message *message) {
    size_t length = message->length;
    memcpy(message->bytes, MAGIC, sizeof MAGIC);
    message->length = sizeof MAGIC;
    put_integer(message, length, 2);
    put_integer(message, command, 4);
    return send(connection, message->bytes, length, MSG_NOSIGNAL) == (ssize_t)length;
}

// The malloc'd entry of a /proc file that starts with `key`, without it; or NULL.
static char *read_entry(pid_t pid, const char *name, char separator, const char *key) {
    int descriptor = gcs_proc_open(pid, name);
    FILE *file = descriptor < 0 ? NULL : must_have(fdopen(descriptor, "r"));
    char *entry = NULL, *found = NULL;
    size_t capacity = 0;
    while (file && !found && getdelim(&entry, &capacity, separator, file) > 0)
        if (strncmp(entry, key, strlen(key)) == 0)
            found = format_text("%s", entry + strlen(key));
    free(entry);
    if (file)
        fclose(file);
    return found;
}

// The runtime names its socket by its pid as it sees it, and its start in clock ticks.
static char *socket_name(pid_t pid) {
    char *pids = read_entry(pid, "status", '\n', "NSpid:");
    const char *innermost = pids ? strrchr(pids, '\t') : NULL;
    long own_pid = innermost ? strtol(innermost, NULL, 10) : pid;
    free(pids);
    struct proc_status status;
    return format_text("dotnet-diagnostic-%ld-%lld-socket", own_pid,
                       proc_status(pid, &status) ? status.start_ticks : 0);
}

// The process may have a root of its own, and a path through that may be too long for an address.
static int open_socket_file(pid_t pid) {
    char *variable = read_entry(pid, "environ", '\0', "TMPDIR=");
    const char *folder = variable && variable[0] ? variable : "/tmp";
    char *name = socket_name(pid);
    char *path = format_text("/proc/%ld/%s/%s/%s", (long)pid, folder[0] == '/' ? "root" : "cwd",
                             folder, name);
    int file = open(path, O_PATH | O_CLOEXEC | O_NOFOLLOW);
    free(path);
    free(name);
    free(variable);
    return file;
}

// Anyone can put a socket in /tmp.
static bool is_served_by(int connection, pid_t pid) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid == pid;
}

static int connect_to(pid_t pid, struct problem *problem) {
    int file = open_socket_file(pid);
    if (file < 0) {
        fail(problem, "it has no diagnostics socket; is DOTNET_EnableDiagnostics 0?");
        return -1;
    }
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
    struct timeval patience = {.tv_sec = DIAGNOSTICS_PATIENCE_SECONDS};
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0 ||
        setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
        setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        connect(connection, (struct sockaddr *)&address, sizeof address) != 0)
        fail(problem, "its diagnostics socket cannot be reached: %s", strerror(errno));
    else if (!is_served_by(connection, pid))
        fail(problem, "its diagnostics socket belongs to another process");
    close(file);
    if (!has_failed(problem))
        return connection;
    if (connection >= 0)
        close(connection);
    return -1;
}

static bool receive_session(int connection, uint64_t *session, struct problem *problem) {
    uint8_t bytes[HEADER_SIZE + sizeof *session];
    ssize_t length = recv(connection, bytes, sizeof bytes, MSG_WAITALL);
    if (length < HEADER_SIZE)
        return fail(problem, "it does not answer on its diagnostics socket");
    struct cursor reply = {bytes + sizeof MAGIC + 2, bytes + length, false};
    bool accepted = cursor_integer(&reply, 4) == REPLY_OK;
    *session = cursor_integer(&reply, sizeof *session);
    return (accepted && !reply.overrun) || fail(problem, "the runtime refused to start a trace");
}

int diagnostics_start_trace(pid_t pid, uint64_t *session, struct problem *problem) {
    int connection = connect_to(pid, problem);
    if (connection < 0)
        return -1;
    struct message request = {.length = HEADER_SIZE};
    put_integer(&request, BUFFER_MEGABYTES, 4);
    put_integer(&request, FORMAT_NETTRACE, 4);
    put_integer(&request, false, 1); // no rundown of loaded code at the end
    put_integer(&request, 1, 4);     // one provider
    put_integer(&request, NETTRACE_GC_KEYWORD, 8);
    put_integer(&request, LEVEL_INFORMATIONAL, 4);
    put_string(&request, NETTRACE_RUNTIME_PROVIDER);
    put_integer(&request, 0, 4); // no filter
    send_message(connection, COLLECT_TRACING_2, &request);
    if (receive_session(connection, session, problem))
        return connection;
    close(connection);
    return -1;
}

bool diagnostics_stop_trace(pid_t pid, uint64_t session) {
    struct problem unused = {""};
    int connection = connect_to(pid, &unused);
    if (connection < 0)
        return false;
    struct message request = {.length = HEADER_SIZE};
    put_integer(&request, session, sizeof session);
    // The answer would not come until the rest of the trace had been read.
    bool sent = send_message(connection, STOP_TRACING, &request);
    close(connection);
    return sent;
}
