#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

#include "runtimes/ocaml/probe.h"

bool copy_safely(void *to, const void *from, size_t length) {
    int error = errno;
    struct iovec local = {to, length}, remote = {(void *)from, length};
    bool copied = process_vm_readv(getpid(), &local, 1, &remote, 1, 0) == (ssize_t)length;
    errno = error;
    return copied;
}
