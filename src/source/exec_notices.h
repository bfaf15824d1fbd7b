// The kernel's notice of each exec on the machine. Any user can have them from Linux 6.6 on, except
// in a container, where the request is ignored. So only a notice proves that they come.
#ifndef SOURCE_EXEC_NOTICES_H
#define SOURCE_EXEC_NOTICES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// A descriptor that is readable while there are notices, or -1.
int exec_notices_open(void);
void exec_notices_close(int notices);

struct exec_notice {
    pid_t pid; // 0 if the kernel dropped some, which may have been of any process
    int64_t time;
};

// False if there are no more for now.
bool exec_notices_next(int notices, struct exec_notice *notice);

#endif
