#include "core/channel.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/clock.h"
#include "core/procfs.h"

#ifdef __linux__

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static const char *channel_address(void) {
    const char *address = secure_getenv(GCS_CHANNEL_VARIABLE);
    return address && strlen(address) == GCS_CHANNEL_NAME_LENGTH + GCS_CHANNEL_SECRET_LENGTH
               ? address
               : NULL;
}

static int connect_to_launcher(const char *address) {
    int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (connection < 0)
        return -1;
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    memcpy(name.sun_path + 1, address, GCS_CHANNEL_NAME_LENGTH);
    socklen_t length = offsetof(struct sockaddr_un, sun_path) + 1 + GCS_CHANNEL_NAME_LENGTH;
    if (connect(connection, (struct sockaddr *)&name, length) == 0)
        return connection;
    close(connection);
    return -1;
}

// Only the pages in use take memory, so the ring is large, unless a limit would make the program
// pay for that. Passing the limit on file size would even raise a fatal signal. 0 if none fits.
static size_t ring_capacity(void) {
    struct rlimit limit;
    size_t capacity = (size_t)16 << 20;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        capacity = (size_t)1 << 20;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0)
        while (capacity > 0 && GCS_RING_DATA_OFFSET + capacity > limit.rlim_cur)
            capacity /= 2;
    return capacity >= GCS_RING_MIN_CAPACITY ? capacity : 0;
}

// Returns the ring's descriptor, or -1 with errno set.
static int make_ring(struct gcs_ring *ring) {
    size_t capacity = ring_capacity();
    if (capacity == 0) {
        errno = EFBIG;
        return -1;
    }
    int file = memfd_create("gcstats", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0)
        return -1;
    size_t size = GCS_RING_DATA_OFFSET + capacity;
    void *memory = MAP_FAILED;
    // The seal keeps the launcher's mapping valid. The lock lasts as long as ours does, which is
    // how the launcher learns of an exec.
    if (ftruncate(file, (off_t)size) == 0 && fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK) == 0 &&
        flock(file, LOCK_SH) == 0)
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        int error = errno;
        close(file);
        errno = error;
        return -1;
    }
    *ring = (struct gcs_ring){memory, capacity};
    return file;
}

static bool send_hello(int connection, struct gcs_hello *hello, int ring, int attachment) {
    int files[] = {ring, attachment};
    size_t length = sizeof(int) * (ring < 0 ? 0 : attachment < 0 ? 1 : 2);
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof files)];
    } control;
    memset(&control, 0, sizeof control);
    struct iovec content = {hello, sizeof *hello};
    struct msghdr message = {.msg_iov = &content, .msg_iovlen = 1};
    if (length > 0) {
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(length);
        control.header.cmsg_len = CMSG_LEN(length);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(control.bytes + CMSG_LEN(0), files, length);
    }
    return sendmsg(connection, &message, MSG_NOSIGNAL) == (ssize_t)sizeof *hello;
}

static bool greet_launcher(struct gcs_channel *channel, const struct gcs_greeting *greeting) {
    const char *address = channel_address();
    int connection = address ? connect_to_launcher(address) : -1;
    if (connection < 0)
        return false;
    struct gcs_hello hello = {.version = GCS_CHANNEL_VERSION,
                              .flags = greeting->flags,
                              .start_time = greeting->start_time,
                              .start_cpu = greeting->start_cpu};
    memcpy(hello.secret, address + GCS_CHANNEL_NAME_LENGTH, sizeof hello.secret);
    snprintf(hello.runtime, sizeof hello.runtime, "%s", greeting->runtime);
    struct stat executable;
    if (stat("/proc/self/exe", &executable) == 0)
        hello.executable_inode = executable.st_ino;
    int ring = make_ring(&channel->ring);
    hello.error = ring < 0 ? errno : 0;
    if (channel->ring.capacity >= GCS_RING_ROOM_FOR_ARGUMENTS)
        gcs_proc_send_arguments(0, &channel->stream);
    bool sent = send_hello(connection, &hello, ring, greeting->attachment);
    // A launcher that has been stopped for long can have too many descriptors on their way to it.
    if (!sent && errno == ETOOMANYREFS) {
        hello.error = errno;
        send_hello(connection, &hello, -1, -1);
    }
    close(connection);
    if (ring >= 0)
        close(ring);
    return sent && ring >= 0;
}

#else

static const char *channel_address(void) { return NULL; }

static bool greet_launcher(struct gcs_channel *channel, const struct gcs_greeting *greeting) {
    (void)channel;
    (void)greeting;
    return false;
}

#endif

bool gcs_channel_offered(void) { return channel_address() != NULL; }

static void write_to_ring(struct gcs_stream *stream, const struct gcs_event *event) {
    struct gcs_channel *channel = (struct gcs_channel *)stream;
    if (channel->ring.header)
        gcs_ring_write(&channel->ring, event);
}

bool gcs_channel_open(struct gcs_channel *channel, const struct gcs_greeting *greeting) {
    int error = errno;
    *channel = (struct gcs_channel){.stream = {write_to_ring}};
    bool greeted = greet_launcher(channel, greeting);
    if (!greeted)
        gcs_channel_close(channel);
    errno = error;
    return greeted;
}

void gcs_channel_send_end(struct gcs_channel *channel) {
    if (!channel->ring.header)
        return;
    int error = errno;
    gcs_send_figure(&channel->stream, GCS_BYTES_MAX_RSS, gcs_proc_peak_rss(0), 0);
    gcs_send_phase(&channel->stream, GCS_PHASE_END, gcs_now(), gcs_process_cpu());
    errno = error;
}

void gcs_channel_close(struct gcs_channel *channel) {
    if (channel->ring.header)
        munmap(channel->ring.header, GCS_RING_DATA_OFFSET + channel->ring.capacity);
    channel->ring = (struct gcs_ring){NULL, 0};
}
