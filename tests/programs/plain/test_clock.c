// Preloaded, this gives a steady clock that no load on the machine can move. It reads a second for
// each byte of the file TEST_CLOCK, or without that variable, the process's own CPU time.
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_SECOND = 1000 };

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int clock_gettime(clockid_t clock, struct timespec *now) {
    if (clock != CLOCK_MONOTONIC)
        return (int)syscall(SYS_clock_gettime, clock, now);
    const char *file = getenv("TEST_CLOCK");
    struct stat status;
    if (file)
        *now = (struct timespec){.tv_sec = stat(file, &status) == 0 ? status.st_size : 0};
    else
        syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, now);
    now->tv_sec += FIRST_SECOND;
    return 0;
}
