// Prints "ready", then the number of each signal that it gets, until SIGUSR2.
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    sigset_t set;
    sigemptyset(&set);
    // A real-time signal is queued, so one that is delivered twice cannot pass for one.
    const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR2, SIGCONT, SIGRTMIN + 1};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
        sigaddset(&set, numbers[i]);
    sigprocmask(SIG_BLOCK, &set, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("ready %d\n", (int)getpid());
    for (int number = 0; sigwait(&set, &number) == 0 && number != SIGUSR2;)
        printf("got %d\n", number);
    return 0;
}
