#include "source/listener.h"

#include <errno.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static bool invent_address(char *address, size_t size) {
    static const char prefix[] = "gcstats-";
    unsigned char noise[GCS_CHANNEL_NAME_LENGTH + GCS_CHANNEL_SECRET_LENGTH];
    if (getrandom(noise, sizeof noise, 0) != (ssize_t)sizeof noise)
        return false;
    size_t used = (size_t)snprintf(address, size, "%s", prefix);
    for (; used + 1 < size; used++)
        address[used] = "0123456789abcdef"[noise[used] % 16];
    address[used] = '\0';
    return true;
}

static bool wake_for(struct listener *listener, int file, uint32_t events) {
    struct epoll_event interest = {.events = events, .data.fd = file};
    return epoll_ctl(listener->ready, EPOLL_CTL_ADD, file, &interest) == 0;
}

bool listener_open(struct listener *listener, struct problem *problem) {
    listener->ready = epoll_create1(EPOLL_CLOEXEC);
    listener->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    socklen_t length = offsetof(struct sockaddr_un, sun_path) + 1 + GCS_CHANNEL_NAME_LENGTH;
    if (listener->ready >= 0 && listener->socket >= 0 &&
        invent_address(listener->address, sizeof listener->address)) {
        memcpy(name.sun_path + 1, listener->address, GCS_CHANNEL_NAME_LENGTH);
        // Edge-triggered, so that having no descriptor left to accept with is no busy loop.
        if (bind(listener->socket, (struct sockaddr *)&name, length) == 0 &&
            listen(listener->socket, INT32_MAX) == 0 &&
            wake_for(listener, listener->socket, EPOLLIN | EPOLLET))
            return true;
    }
    fail(problem, "cannot make the socket that programs report to: %s", strerror(errno));
    listener_close(listener);
    return false;
}

void listener_stop(struct listener *listener) { shutdown(listener->socket, SHUT_RD); }

void listener_close(struct listener *listener) {
    close(listener->socket);
    close(listener->ready);
    listener->socket = listener->ready = -1;
}

enum reception { NOT_YET, REFUSED, RECEIVED };

static enum reception receive_hello(const struct listener *listener, int connection,
                                    struct arrival *arrival) {
    int files[] = {-1, -1};
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof files)];
    } control;
    struct iovec content = {&arrival->hello, sizeof arrival->hello};
    struct msghdr message = {.msg_iov = &content,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = CMSG_LEN(sizeof files)};
    ssize_t length = recvmsg(connection, &message, MSG_CMSG_CLOEXEC);
    // Linux looks for a message and then for a hang-up, so a quick sender can do both in between.
    if (length == 0) {
        message.msg_controllen = CMSG_LEN(sizeof files);
        length = recvmsg(connection, &message, MSG_CMSG_CLOEXEC);
    }
    if (length < 0)
        return errno == EAGAIN ? NOT_YET : REFUSED;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS)
        memcpy(files, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));

    struct ucred peer;
    socklen_t peer_size = sizeof peer;
    if (length != (ssize_t)sizeof arrival->hello ||
        memcmp(arrival->hello.secret, listener->address + GCS_CHANNEL_NAME_LENGTH,
               GCS_CHANNEL_SECRET_LENGTH) != 0 ||
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) != 0) {
        close(files[0]);
        close(files[1]);
        return REFUSED;
    }
    arrival->hello.runtime[sizeof arrival->hello.runtime - 1] = '\0';
    arrival->pid = peer.pid;
    arrival->ring = files[0];
    arrival->attachment = files[1];
    return RECEIVED;
}

// A connection that was accepted before its hello came, and has something to read now.
static int next_waiting(struct listener *listener) {
    struct epoll_event event;
    while (epoll_wait(listener->ready, &event, 1, 0) == 1)
        if (event.data.fd != listener->socket) {
            epoll_ctl(listener->ready, EPOLL_CTL_DEL, event.data.fd, NULL);
            return event.data.fd;
        }
    return -1;
}

bool listener_next(struct listener *listener, struct arrival *arrival) {
    for (;;) {
        int connection = next_waiting(listener);
        if (connection < 0)
            connection = accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (connection < 0)
            return false;
        enum reception reception = receive_hello(listener, connection, arrival);
        if (reception == NOT_YET && wake_for(listener, connection, EPOLLIN))
            continue;
        close(connection);
        if (reception == RECEIVED)
            return true;
    }
}
