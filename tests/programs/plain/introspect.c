// Prints all that a program can see of how it was started, then ends with status 7.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int is_ours(const char *variable) {
    static const char *const names[] = {"LD_PRELOAD=", "GCSTATS_CHANNEL=", "ASAN_OPTIONS=", "_="};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (strncmp(variable, names[i], strlen(names[i])) == 0)
            return 1;
    return 0;
}

static void print_signals(void) {
    sigset_t blocked;
    sigset_t pending;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigpending(&pending);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        printf("signal %d blocked %d pending %d ignored %d\n", number,
               sigismember(&blocked, number), sigismember(&pending, number),
               action.sa_handler == SIG_IGN);
    }
}

int main(int argc, char **argv, char **variables) {
    for (int i = 0; i < argc; i++)
        printf("argument [%s]\n", argv[i]);
    for (; *variables; variables++)
        if (!is_ours(*variables))
            printf("variable %s\n", *variables);
    for (int file = 0; file < 1024; file++) {
        struct stat status;
        if (fstat(file, &status) == 0)
            printf("descriptor %d type %o flags %x %x terminal %d\n", file, status.st_mode & S_IFMT,
                   fcntl(file, F_GETFL), fcntl(file, F_GETFD), isatty(file));
    }
    print_signals();
    for (unsigned resource = 0; resource < RLIM_NLIMITS; resource++) {
        struct rlimit limit;
        getrlimit(resource, &limit);
        // ASan turns core dumps off, in a gcstats that is built with it.
        if (resource != RLIMIT_CORE)
            printf("limit %u %llu\n", resource, (unsigned long long)limit.rlim_cur);
    }
    printf("umask %o children %d foreground %d\n", umask(0), waitpid(-1, NULL, WNOHANG),
           tcgetpgrp(STDIN_FILENO) == getpgrp());
    fputs("to stderr\n", stderr);
    return 7;
}
