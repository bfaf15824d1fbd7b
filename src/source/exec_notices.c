#include "source/exec_notices.h"

#include <errno.h>
#include <linux/cn_proc.h>
#include <linux/connector.h>
#include <linux/netlink.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CONTENT_OFFSET = NLMSG_HDRLEN + sizeof(struct cn_msg) };

static bool request(int notices, enum proc_cn_mcast_op operation) {
    // This is `struct proc_input`, which older headers lack.
    const uint32_t content[] = {operation, PROC_EVENT_EXEC};
    char message[CONTENT_OFFSET + sizeof content];
    const struct nlmsghdr envelope = {.nlmsg_len = sizeof message, .nlmsg_type = NLMSG_DONE};
    const struct cn_msg heading = {.id = {CN_IDX_PROC, CN_VAL_PROC}, .len = sizeof content};
    memcpy(message, &envelope, sizeof envelope);
    memcpy(message + NLMSG_HDRLEN, &heading, sizeof heading);
    memcpy(message + CONTENT_OFFSET, content, sizeof content);
    return send(notices, message, sizeof message, 0) > 0;
}

int exec_notices_open(void) {
    int notices = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_CONNECTOR);
    if (notices < 0)
        return -1;
    struct sockaddr_nl group = {.nl_family = AF_NETLINK, .nl_groups = CN_IDX_PROC};
    if (bind(notices, (struct sockaddr *)&group, sizeof group) == 0 &&
        request(notices, PROC_CN_MCAST_LISTEN))
        return notices;
    close(notices);
    return -1;
}

void exec_notices_close(int notices) {
    if (notices < 0)
        return;
    // Or the kernel would go on making them.
    request(notices, PROC_CN_MCAST_IGNORE);
    close(notices);
}

bool exec_notices_next(int notices, struct exec_notice *notice) {
    struct proc_event event;
    char message[CONTENT_OFFSET + sizeof event] = "";
    while (recv(notices, message, sizeof message, 0) > 0) {
        memcpy(&event, message + CONTENT_OFFSET, sizeof event);
        *notice =
            (struct exec_notice){event.event_data.exec.process_tgid, (int64_t)event.timestamp_ns};
        if (event.what == PROC_EVENT_EXEC)
            return true;
    }
    *notice = (struct exec_notice){0};
    return errno == ENOBUFS;
}
